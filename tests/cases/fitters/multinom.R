# Multinomial logit models for three classes, two classes and a matrix of counts.
library(nnet)
fit <- multinom(factor(gear) ~ drat, mtcars, subset = -(1:2))
print(fit, digits = 5)
summary(fit, Wald.ratios = TRUE, correlation = TRUE, digits = 4)
signif(vcov(fit), 5)
round(confint(fit), 3)
logLik(fit)
round(predict(fit, mtcars[1:2, ], "probs"), 5)
predict(fit, mtcars[c(1, 5, 27), ])
as.data.frame(anova(multinom(factor(gear) ~ 1, mtcars, subset = -(1:2), trace = FALSE), fit))
two <- multinom(am ~ qsec, mtcars, weights = carb, trace = FALSE)
summary(two, digits = 5)
table(predict(two), mtcars$am)
counts <- multinom(cbind(a = gear, b = carb, c = am) ~ wt, mtcars, trace = FALSE, Hess = TRUE)
counts
signif(counts$Hessian, 6)
step(multinom(factor(vs) ~ wt + hp, mtcars), scope = ~ . + drat)$call
