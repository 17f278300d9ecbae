# Each way to choose the smoothness, and derivatives inside and outside the data.
smooth.spline(cars$speed, cars$dist)
fit <- smooth.spline(cars$speed, cars$dist, df = 6)
sapply(0:2, function(order) round(predict(fit, c(0, 12.5, 30), order)$y, 5))
round(residuals(fit)[1:4], 5)
set.seed(1)
x <- runif(120); y <- sin(6 * x) + rnorm(120, sd = 0.3)
print(smooth.spline(x, y, cv = TRUE), digits = 5)
print(smooth.spline(x, y, w = x, spar = 0.8), digits = 5)
# Property: a line costs no penalty, so it is reproduced.
all.equal(fitted(smooth.spline(x, 2 - x, lambda = 0.01)), 2 - x, tolerance = 1e-5)
