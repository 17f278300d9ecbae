# Where R answers another question or gives up accuracy. The expected values follow from the mathematics.
# The square of a t quantile is an F quantile; R switches to the chi-squared limit.
abs(qf(0.95, 1, 1e6) / qt(0.975, 1e6)^2 - 1) < 1e-12
# Reversing the limits of an integral changes its sign, also when one is infinite.
round(integrate(dnorm, Inf, 0)$value, 6)
# The Laplace distribution: density exp(-|x - m| / b) / 2b.
all.equal(dlaplace(c(-1, 3), 1, 2), rep(exp(-1) / 4, 2))
all.equal(plaplace(c(1 - 2 * log(2), 1, 1 + 2 * log(5)), 1, 2), c(0.25, 0.5, 0.9))
all.equal(qlaplace(-700, lower.tail = FALSE, log.p = TRUE), 700 - log(2))
set.seed(1)
abs(mean(abs(rlaplace(20000, 1, 2) - 1)) - 2) < 0.06
# rhyper has the mean k m / (m + n).
abs(mean(rhyper(20000, 10, 30, 8)) - 2) < 0.04
# New points under the wrong name are not ignored.
refused <- function(code) inherits(try(code, silent = TRUE), "try-error")
refused(predict(smooth.spline(cars$speed, cars$dist), newdata = 1:3))
wt <- mtcars$wt
refused(predict(nls(mpg ~ a + b / wt, mtcars, c(a = 1, b = 10)), data.frame(weight = 2)))
refused(predict(loess(mpg ~ wt, mtcars), data.frame(weight = 2)))
