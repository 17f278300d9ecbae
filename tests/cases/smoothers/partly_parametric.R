# Predictors that enter loess as polynomials, and parameters that enter nls linearly.
shown <- function(fit) print(c(head(fitted(fit), 3), enp = fit$enp, s = fit$s, fit$two.delta), digits = 6)
shown(loess(Volume ~ Girth + Height, trees, parametric = "Height"))
shown(loess(Volume ~ Girth + Height, trees, parametric = 1, surface = "direct"))
fit <- loess(mpg ~ wt + hp, mtcars, drop.square = c(FALSE, TRUE), span = 0.9)
shown(fit)
print(predict(fit, data.frame(wt = 3, hp = 120), se = TRUE), digits = 6)
inherits(try(loess(dist ~ speed, cars, parametric = TRUE), silent = TRUE), "try-error")

decay <- nls(conc ~ cbind(floor = 1, exp(-rate * time)), Indometh, list(rate = 1), algorithm = "plinear")
signif(coef(summary(decay))[, 1:2], 3)
signif(predict(decay, data.frame(time = 1:2)), 4)
signif(coef(nls(dist ~ speed^power, cars, list(power = 1), algorithm = "plinear")), 4)
