# A fit can stand where a formula is wanted, and brings its own rows.
fit <- lm(breaks ~ wool + tension, warpbreaks, subset = breaks < 60)
summary(aov(fit))
coef(lm(fit))
deviance(glm(fit))
nobs(lm(fit, data = warpbreaks))
# A total can be added to its table.
rbind(anova(fit), Total = c(51, 6000, NA, NA, NA))
