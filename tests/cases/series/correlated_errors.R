set.seed(1)
arima.sim(list(ar = 0.7), 5)
arima.sim(list(ma = c(0.5, 0.2)), 4, sd = 2)
arima.sim(list(order = c(1, 1, 1), ar = 0.5, ma = 0.3), 4)
arima.sim(list(ar = c(0.4, 0.4)), 3, rand.gen = function(n, ...) rt(n, 5))
arima.sim(list(), 3, innov = 1:3)
ARMAtoMA(c(0.5, 0.1), 0.3, 4)

errors <- resid(lm(LakeHuron ~ time(LakeHuron)))
ar(errors)
ar(errors, aic = FALSE, order.max = 1)$asy.var.coef
for (method in c("yule-walker", "burg", "ols")) {
  fit <- ar(lh, method = method)
  print(fit)
  str(fit)
  print(predict(fit, n.ahead = 3))
}
ar.ols(lh, FALSE, 2, demean = FALSE)
ar.ols(lh, FALSE, 2)$asy.se.coef

str(decompose(ts(c(1, 3, 2, 5, 2, 4, 4, 7, 3), frequency = 4, start = c(2000, 2))))
parts <- decompose(AirPassengers, "mult")
parts$figure
window(parts$random, 1950, c(1950, 4))
decompose(ts(c(1, 3, 2, 5, 2, 4, 4), frequency = 3))$trend
pdf(NULL)
plot(parts)
print(lag.plot(lh, 4))
