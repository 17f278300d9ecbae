# A family's own functions give the fit that glm finds without calling them, and its score equations hold.
set.seed(21)
x <- runif(40, 1, 2)
families <- list(binomial(), binomial("probit"), binomial("cauchit"), binomial("cloglog"), poisson(), poisson("sqrt"),
                 gaussian(), Gamma(), inverse.gaussian())
for (family in families) {
  y <- if (family$family == "binomial") rbinom(40, 1, x / 3) else 1 + rpois(40, 4 * x)
  fit <- glm(y ~ x, family, epsilon = 1e-12)
  wrapped <- family
  wrapped$validmu <- function(mu) family$validmu(mu)
  slow <- glm(y ~ x, wrapped, epsilon = 1e-12)
  score <- crossprod(cbind(1, x), (y - fitted(fit)) * family$mu.eta(fit$linear.predictors) / family$variance(fitted(fit)))
  parts <- c("coefficients", "deviance", "weights")
  cat(family$family, family$link, isTRUE(all.equal(fit[parts], slow[parts])), max(abs(score)) < 1e-4, "\n")
}
