# Multivariate linear models and their four tests.
fit <- manova(cbind(Sepal.Length, Petal.Width) ~ Species + Sepal.Width, iris)
fit
for (test in c("Pillai", "Wilks", "Hotelling-Lawley", "Roy")) print(summary(fit, test = test))
summary.aov(fit)
small <- lm(cbind(mpg, hp) ~ wt, mtcars)
anova(small)
anova(small, update(small, . ~ . + qsec), test = "Wilks")
summary(small)[[2]]
vcov(small)
confint(small)
head(rstandard(small), 2)
