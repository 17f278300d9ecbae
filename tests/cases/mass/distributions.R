library(MASS)
for (name in c("normal", "lognormal", "exponential", "gamma", "weibull", "logistic", "cauchy")) {
  print(suppressWarnings(fitdistr(precip, name)), digits = 5)
}
for (name in c("Poisson", "geometric", "negative binomial")) print(suppressWarnings(fitdistr(quine$Days, name)), digits = 5)
fit <- fitdistr(precip, "normal")
coef(fit)
vcov(fit)
AIC(fit)
confint(fit)
print(suppressWarnings(fitdistr(precip, "t", df = 5)), digits = 5)
print(fitdistr(precip / 100, dbeta, list(shape1 = 2, shape2 = 4), lower = 0.01), digits = 5)
