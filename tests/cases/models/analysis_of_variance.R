# aov with and without strata, contrasts within a term, tables of means and Tukey's intervals.
teeth <- transform(ToothGrowth, dose = ordered(dose))
fit <- aov(len ~ supp * dose, teeth)
fit
summary(fit, split = list(dose = list(linear = 1, bend = 2)))
model.tables(fit, se = TRUE)
print(TukeyHSD(fit, "dose", conf.level = 0.9), digits = 4)
uneven <- aov(mpg ~ factor(cyl) + factor(am), mtcars)
model.tables(uneven, "means")
print(TukeyHSD(uneven, ordered = TRUE), digits = 4)
summary(aov(Ozone ~ factor(Month), airquality))
blocks <- aov(yield ~ N * K + Error(block), npk)
blocks
summary(blocks)
dummy.coef(lm(breaks ~ wool + tension, warpbreaks))
