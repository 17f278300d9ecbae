# Searches in both directions, for lm and glm, by step and by MASS.
library(MASS)
empty <- lm(Fertility ~ 1, swiss)
both <- step(empty, list(lower = empty, upper = ~ Education * Catholic + Agriculture), steps = 3)
both$anova
step(glm(vs ~ mpg + wt + drat, binomial, mtcars), test = "Chisq")$call
step(lm(mpg ~ wt + hp + I(2 * hp), mtcars), scale = 6)$anova
stepAIC(lm(mpg ~ wt + hp + drat, mtcars), trace = 0)$anova
dropterm(both, test = "F", sorted = TRUE)
addterm(glm(carb ~ hp, poisson, mtcars), ~ . + wt + factor(gear), test = "Chisq")
drop.scope(~ a * b + c)
add.scope(~ a + b, ~ (a + b + c)^2)
tryCatch(step(lm(Ozone ~ Wind + Solar.R + Day, airquality), k = 50, trace = 0), error = conditionMessage)
