# nls with its methods, vector parameters, weights and self-starting models.
fit <- nls(rate ~ top * conc / (half + conc), Puromycin, list(top = 200, half = 0.1))
signif(coef(summary(fit)), 5)
signif(confint(fit), 5)
signif(c(AIC(fit), predict(fit, data.frame(conc = 1:2))), 6)
by_state <- nls(rate ~ top[state] * conc / (half + conc), Puromycin, list(top = c(200, 150), half = 0.1))
anova(fit, by_state)
signif(coef(update(fit, weights = 1 / rate, subset = state == "treated")), 5)
suppressWarnings(update(fit, control = list(maxiter = 2, warnOnly = TRUE)))
tryCatch(nls(rate ~ a * b * conc, Puromycin, c(a = 1, b = 2)), error = conditionMessage)
signif(coef(nls(density ~ SSlogis(log(conc), top, middle, scale), DNase[DNase$Run == 1, ])), 4)
signif(coef(nls(height ~ SSasymp(age, top, start, rate), Loblolly)), 4)
signif(coef(summary(update(fit, algorithm = "port", lower = c(0, 0.08))))[, 1:2], 4)

# A start from which halved steps stall, and a bound that holds.
nls(dist ~ a * exp(b * speed), cars, list(a = 1, b = 0.5), algorithm = "port", control = list(maxiter = 200))$m$deviance()
signif(coef(nls(dist ~ a * speed^b, cars, list(a = 1, b = 1), algorithm = "port", upper = c(10, 1.2))), 6)
