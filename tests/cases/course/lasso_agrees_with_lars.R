suppressMessages(library(glmnet))
suppressMessages(library(lars))
for (seed in 1:4) {
  set.seed(seed)
  n <- 30
  x <- matrix(rnorm(n * 3 * seed), n) + rnorm(n)
  y <- x[, 1] - 2 * x[, 2] + rnorm(n)
  lambda <- c(1, 0.3, 0.05)
  descent <- glmnet(x, y, lambda = lambda, control = list(thresh = 1e-16))
  exact <- coef(lars(x, y), s = lambda * sqrt(n), mode = "lambda")
  print(max(abs(t(as.matrix(descent$beta)) - exact)) < 1e-5)
}
