# Fits with enough rows to be streamed, with weights, factors and an aliased column.
set.seed(22)
d <- data.frame(x = rnorm(900, 50), g = sample(letters[1:3], 900, TRUE), n = sample(5, 900, TRUE))
d$y <- rbinom(900, d$n, plogis(d$x - 50 + (d$g == "b")))
fit <- lm(y ~ x * g + I(2 * x), d, weights = 1 / n)
summary(fit)
anova(fit)
drop1(update(fit, . ~ x + g + n), test = "F")
predict(fit, d[1:2, ], interval = "confidence")
head(cooks.distance(fit), 3)
grouped <- glm(cbind(y, n - y) ~ x + g, binomial, d)
summary(grouped)
grouped$R
