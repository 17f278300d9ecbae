library(car)
library(lmtest)
set.seed(7)
same <- function(a, b) isTRUE(all.equal(a, b, check.attributes = FALSE))
checks <- replicate(8, {
  n <- sample(25:40, 1)
  d <- data.frame(x = rnorm(n) * 100, z = rexp(n), g = gl(3, 1, n), w = runif(n, 0.5, 2))
  d$y <- d$z + as.integer(d$g) + rnorm(n)
  fit <- lm(y ~ x + z + g, d, weights = w)
  crossed <- lm(y ~ z * g, d)
  x <- model.matrix(fit) * sqrt(d$w)
  bread <- solve(crossprod(x))
  rim <- dataEllipse(d$x, d$y, levels = 0.8, draw = FALSE)
  added <- { pdf(NULL); on.exit(dev.off()); avPlot(fit, "z") }
  c(
    type_two_is_drop1 = same(Anova(fit)[1:3, "Sum Sq"], drop1(fit)[-1, "Sum of Sq"]),
    type_two_skips_relatives = same(Anova(crossed)["g", "Sum Sq"], anova(crossed)["g", "Sum Sq"]),
    wald_is_f = same(Anova(crossed, vcov. = vcov)$F, Anova(crossed)$`F value`),
    hypothesis_is_refit = same(linearHypothesis(fit, "x = z")$F, anova(lm(y ~ I(x + z) + g, d, weights = w), fit)$F),
    sandwich = same(hccm(fit, "hc0"), bread %*% crossprod(x * weighted.residuals(fit)) %*% bread),
    inflation = same(vif(lm(y ~ x + z + w, d))[1], 1 / (1 - summary(lm(x ~ z + w, d))$r.squared)),
    ellipse = same(mahalanobis(rim, colMeans(d[c("x", "y")]), cov(d[c("x", "y")])), rep(2 * qf(0.8, 2, n - 1), 52)),
    added_slope = same(coef(lm(added[, 2] ~ added[, 1] - 1, weights = d$w)), coef(fit)["z"]),
    tails = same(dwtest(crossed)$p.value + dwtest(crossed, alternative = "less")$p.value, 1)
  )
})
apply(checks, 1, all)
