library(MASS)
fit <- polr(Sat ~ Infl + Cont, housing, Freq, Hess = TRUE)
print(fit, digits = 6)
names(fit)
summary(fit, correlation = TRUE)
vcov(fit)
logLik(fit)
anova(update(fit, . ~ Infl), fit)
suppressMessages(confint(fit))
predict(fit, housing[c(1, 8), ], type = "probs")
table(predict(fit))
drop1(fit, test = "Chisq")
for (method in c("probit", "loglog", "cloglog")) {
  print(coef(summary(update(fit, method = method))), digits = 5)
}
cars93 <- transform(Cars93, band = cut(MPG.city, c(0, 18, 21, 25, 50)))
suppressMessages(summary(polr(band ~ Price + Origin, cars93)))
polr(band ~ 1, cars93)
stepAIC(polr(band ~ Price + Origin + Luggage.room, na.omit(cars93)), trace = 0)$anova
