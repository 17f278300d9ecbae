# Random designs in mixed units, some tied or wide: each fit meets the conditions that define it.
suppressMessages({ library(MASS); library(quantreg); library(lars) })
set.seed(1)
design <- function(n, p, tied) matrix(if (tied) sample(0:3, n * p, TRUE) else rnorm(n * p), n) %*% diag(10^(seq_len(p) %% 5 - 2))
worst <- c(subgradient = 0, interior = 0, lasso = 0, ridge = 0)
note <- function(name, error) worst[name] <<- max(worst[name], abs(error))
for (trial in 1:30) {
  n <- 25 + trial; tau <- runif(1)
  x <- cbind(1, design(n, 3, trial %% 2)); y <- if (trial %% 2) sample(5, n, TRUE) else rt(n, 2)
  exact <- suppressWarnings(rq.fit(x, y, tau))
  loss <- function(fit) sum(fit$residuals * (tau - (fit$residuals < 0)))
  note("subgradient", c(crossprod(x, exact$dual - 1 + tau), (exact$dual - (exact$residuals > 0))[abs(exact$residuals) > 1e-8]))
  note("interior", loss(rq.fit(x, y, tau, "fn")) / loss(exact) - 1)

  x <- design(12, if (trial %% 3) 5 else 20, FALSE); y <- rnorm(12)
  path <- lars(x, y)
  z <- scale(x, path$meanx, path$normx)
  pull <- t(crossprod(z, y - predict(path, x)$fit))
  lambda <- c(path$lambda, 0)
  note("lasso", c(pmax(abs(pull) - lambda, 0), (pull - lambda * sign(path$beta))[path$beta != 0]))

  augmented <- lm.fit(rbind(z * sqrt(12), diag(sqrt(trial), ncol(x))), c(y - mean(y), numeric(ncol(x))))
  note("ridge", lm.ridge(y ~ x, lambda = trial)$coef - augmented$coefficients)
}
worst < 1e-6
