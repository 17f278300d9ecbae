library(MASS)
fit <- loglm(~ Hair + Eye + Sex, HairEyeColor)
fit
pairs <- loglm(~ (Hair + Eye + Sex)^2, HairEyeColor, fitted = TRUE)
pairs
anova(fit, pairs)
coef(fit)
fitted(pairs)[, , 1]
residuals(pairs, type = "pearson")[, , 1]
residuals(pairs)[, , 2]
extractAIC(pairs)
deviance(loglm(~ 1 * 2 + 3, UCBAdmissions))
loglm(Freq ~ Admit * Dept + Gender * Dept, as.data.frame(UCBAdmissions))
update(fit, . ~ . + Hair:Eye)
