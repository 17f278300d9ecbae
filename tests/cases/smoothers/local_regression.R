# lowess, loess and the simpler smoothers.
lowess(cars, f = 0.4)$y[c(1, 20, 50)]
fit <- loess(dist ~ speed, cars)
summary(fit)
lapply(predict(fit, data.frame(speed = c(3, 10, NA, 20)), se = TRUE), signif, 5)
anova(loess(dist ~ speed, cars, degree = 1, span = 0.5), fit)
loess(dist ~ speed, cars, weights = speed, family = "symmetric")
surface <- loess(mpg ~ wt + hp, mtcars)
predict(surface, mtcars[1:3, ])
predict(loess(dist ~ speed, cars, surface = "direct"), c(2, 30))
loess.smooth(cars$speed, cars$dist, evaluation = 3)$y
supsmu(cars$speed, cars$dist, bass = 5)$y
ksmooth(cars$speed, cars$dist, "normal", 5, n.points = 3)$y
runmed(cars$dist[1:15], 5)
fitted(isoreg(mtcars$qsec[1:8], mtcars$mpg[1:8]))
# Property: a local quadratic reproduces a quadratic.
set.seed(1)
x <- runif(60)
all.equal(fitted(loess(I(1 + x - 3 * x^2) ~ x, span = 0.4)), 1 + x - 3 * x^2)
