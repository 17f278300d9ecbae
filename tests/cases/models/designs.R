# Projections, replications and tables of means.
parts <- proj(aov(len ~ supp * factor(dose), ToothGrowth))
round(parts[1:2, ], 4)
attr(parts, "df")
all.equal(unname(rowSums(parts)), ToothGrowth$len)
replications(~ wool * tension, warpbreaks)
replications(~ wool + tension, warpbreaks[-1, ])

# One term is balanced and the other is not.
model.tables(aov(breaks ~ wool + tension, warpbreaks[-c(2, 30), ]), "means")

# Repeated measures: 'group' varies between subjects, and 'time' within them.
set.seed(1)
trial <- expand.grid(time = gl(3, 1), subject = gl(8, 1))
trial$group <- gl(2, 12, labels = c("drug", "placebo"))
trial$score <- rnorm(24, 10)
fit <- aov(score ~ time * group + Error(subject / time), trial)
print(model.tables(fit, "means"), digits = 3)
model.tables(fit, se = TRUE)
