# Seeded neuralnet fits by each algorithm have R's steps and weights.
library(neuralnet)
d <- data.frame(a = c(0, 1, 0, 1, 0.5), b = c(0, 0, 1, 1, 0.2), y = c(0, 1, 1, 0, 0.3))
for (algorithm in c("rprop+", "rprop-", "sag", "slr", "backprop")) {
  set.seed(1)
  fit <- neuralnet(y ~ a + b, d, hidden = 2, threshold = 0.03, algorithm = algorithm, learningrate = 0.1)
  cat(algorithm, round(fit$result.matrix, 5), "\n")
}
set.seed(4)
flowers <- iris[seq(1, 150, 15), ]
fit <- neuralnet(Species ~ Petal.Length + Sepal.Width, flowers, hidden = c(3, 2), threshold = 0.2, rep = 2,
                 err.fct = "ce", linear.output = FALSE, likelihood = TRUE)
round(fit$result.matrix, 4)
names(fit)
round(fit$generalized.weights[[2]][1:2, ], 4)
compute(fit, iris[c(2, 60), ])
predict(fit, iris[c(2, 60), c(3, 2)], rep = 2, all.units = TRUE)
softplus <- function(x) log(1 + exp(x))
fit <- neuralnet(a + (y > 0.4) ~ b, d, act.fct = softplus, exclude = c(1, 4), constant.weights = 0.5, threshold = 0.1)
fit$result.matrix
fit$weights
predict(fit, d)[, 2]
neuralnet(y ~ ., d, act.fct = "tanh", startweights = 1:5 / 10)$result.matrix
names(suppressWarnings(neuralnet(y ~ a, d, stepmax = 2)))
