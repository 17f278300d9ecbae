# Loops as courses write them: short vectors, small matrices and many calls.
source("harness.R")
library(nnet)

n <- 200
x <- cbind(1, matrix(rnorm(n * 5), n))
y <- drop(x %*% 1:6) + rnorm(n)

timed("metropolis", {
  log_posterior <- function(p) if (p[2] <= 0) -Inf else sum(dnorm(x[1:20, 2], p[1], p[2], log = TRUE))
  chain <- matrix(NA, size(2e4), 2)
  current <- c(0, 1)
  for (i in 1:nrow(chain)) {
    proposal <- current + rnorm(2, 0, 0.3)
    if (log(runif(1)) < log_posterior(proposal) - log_posterior(current)) current <- proposal
    chain[i, ] <- current
  }
  mean(chain)
})

timed("gradient_descent", {
  w <- rep(0, 6)
  for (i in 1:size(2e4)) w <- w - 0.01 * t(x) %*% (x %*% w - y) / n
  sum(w)
})

timed("kernel_matrix", {
  kernel <- matrix(0, n, n)
  for (again in 1:size(4)) for (i in 1:n) for (j in 1:n) kernel[i, j] <- exp(-sum((x[i, ] - x[j, ])^2))
  sum(kernel)
})

timed("named_arguments", {
  pair <- function(a, b = 2, ...) list(a = a, b = b)
  total <- 0
  for (i in 1:size(3e5)) total <- total + pair(b = i, a = 2)$b
  total
})

timed("growing_table", {
  results <- data.frame()
  for (i in 1:size(1000)) results <- rbind(results, data.frame(run = i, method = "a", error = i / 2))
  sum(results$error)
})

timed("coverage", mean(replicate(size(5000), prod(t.test(rnorm(15))$conf.int) < 0)))

timed("nnet_few_units", sum(replicate(size(20), nnet(x[, -1], y, size = 5, linout = TRUE, trace = FALSE)$value) > 0))
