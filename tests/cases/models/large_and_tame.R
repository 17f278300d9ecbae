# A design large enough to be refined in working precision still has ten digits.
set.seed(5)
x <- matrix(runif(6e5), ncol = 1)
d <- data.frame(x = x, g = gl(6, 1, 6e5), y = 100 + x + runif(6e5))
fit <- lm(y ~ x + g, d)
print(coef(fit), digits = 7)
print(c(sigma(fit), residuals(fit)[1:2]), digits = 10)
