# Four views of ridge and the lasso, checked on the standardised prostate data.
# (a) Ridge is the posterior mode under a normal prior.  (b) The lasso is that under a double exponential prior.
# (c) Ridge is least squares with rows added.  (d) Added rows also give an L1 penalty, if the loss is absolute.
# Optional argument: the path of prostate.data.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(MASS)
library(lars)
library(quantreg)
train <- prostate_data()$train
n <- nrow(train)
X <- scale(train[names(train) != "lpsa"]) * sqrt(n / (n - 1)) # Mean square 1, the scale of lm.ridge.
y <- train$lpsa - mean(train$lpsa)
p <- ncol(X)
sigma <- 0.7
log_likelihood <- function(beta) sum(dnorm(y, X %*% beta, sigma, log = TRUE))

# Climbs along one coefficient at a time, which also works where the prior has a corner.
posterior_mode <- function(log_prior) {
  beta <- setNames(numeric(p), colnames(X))
  for (j in rep(seq_len(p), 40)) {
    log_posterior <- function(value) log_likelihood(replace(beta, j, value)) + log_prior(value)
    beta[j] <- optimize(log_posterior, c(-2, 2), maximum = TRUE, tol = 1e-8)$maximum
  }
  beta
}
compare <- function(...) {
  both <- rbind(...)
  print(round(both, 3))
  agree(both[1, ], both[2, ], 1e-4)
}

heading("(a) A normal prior with tau = 0.2; lambda = sigma^2 / tau^2")
tau <- 0.2
lambda <- sigma^2 / tau^2
ridge <- coef(lm.ridge(y ~ X, lambda = lambda))[-1]
same <- compare(mode = posterior_mode(function(b) dnorm(b, 0, tau, log = TRUE)), ridge)

heading("(b) A double exponential prior with theta = 15; lars's lambda is sigma^2 theta")
theta <- 15
lasso <- coef(lars(X, y, normalize = FALSE), s = sigma^2 * theta, mode = "lambda")
same[2] <- compare(mode = posterior_mode(function(b) log(theta / 2) - theta * abs(b)), lasso)

heading("(c) Least squares with the rows sqrt(lambda) I and responses 0")
zeros <- c(y, numeric(p))
same[3] <- compare(augmented = lm.fit(rbind(X, sqrt(lambda) * diag(p)), zeros)$coefficients, ridge)

heading("(d) Least absolute deviations with the rows 8 I and responses 0")
same[4] <- compare(
  augmented = rq.fit(rbind(X, 8 * diag(p)), zeros)$coefficients,
  penalised = coef(rq(y ~ X - 1, method = "lasso", lambda = rep(8, p)))
)

conclude(
  sum(same), " of the 4 pairs agree. A penalty is minus the logarithm of a prior, and a tighter prior is a larger ",
  "lambda. It is also a set of neutral observations, each saying that one predictor alone gives a response of 0. ",
  "Their errors are squared in least squares, which gives ridge, and absolute in LAD, which gives the lasso's penalty."
)
