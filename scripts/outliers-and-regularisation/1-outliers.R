# Outliers in least squares. The data follow y = x^2, but some responses are arbitrary.
# (a) Fit y = a x^2 + b, and judge its bias and the normality of its residuals.
# (b) Draw normal 95% bands, and call the points outside them outliers.
# (c) Fit again without those, and compare.
# (d) Repeat that until it settles, also with several predictors.
# Optional argument: the path of regression-benchmark.Rdata.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
data <- benchmark_data()

error_band <- function(fit) qnorm(c(0.025, 0.975), sd = sd(residuals(fit)))

# Which rows of `data` lie outside the band. They need not be the rows that were fitted.
is_outlier <- function(fit, data) {
  errors <- model.response(model.frame(formula(fit), data)) - predict(fit, data)
  band <- error_band(fit)
  errors < band[1] | errors > band[2]
}

show_fit <- function(fit, title) {
  grid <- data.frame(x = seq(min(data$x), max(data$x), length.out = 100))
  plot(y ~ x, data, pch = 20, cex = 0.6, col = ifelse(is_outlier(fit, data), "firebrick", "grey50"), main = title)
  matlines(grid$x, outer(predict(fit, grid), c(0, error_band(fit)), "+"), lty = c(1, 2, 2), lwd = 2, col = "navy")
  normal <- qnorm(ppoints(nobs(fit)), sd = sd(residuals(fit)))
  qqplot(normal, residuals(fit), pch = 20, cex = 0.6, main = "Q-Q plot", xlab = "Normal quantiles", ylab = "Residuals")
  abline(0, 1, col = "navy")
}

describe <- function(fit) {
  z <- scale(residuals(fit))
  c(b = coef(fit)[[1]], a = coef(fit)[[2]], sigma = sd(residuals(fit)), kurtosis = mean(z^4), rows = nobs(fit))
}

heading("(a, b) All rows")
first <- lm(y ~ I(x^2), data)
print(round(describe(first), 3))
cat("Band:", round(error_band(first), 3), "\nOutliers:", sum(is_outlier(first, data)), "\n")
cat("Median residual by quarter of x:", round(tapply(residuals(first), cut(data$x, 4), median), 3), "\n")

heading("(c) Without the outliers")
second <- lm(y ~ I(x^2), data[!is_outlier(first, data), ])
print(round(describe(second), 3))
cat("Band:", round(error_band(second), 3), "\n")
par(mfrow = c(2, 2))
show_fit(first, "All rows")
show_fit(second, "Refitted once")

# Each round judges all rows afresh, so a row that was dropped wrongly can come back. It has converged when a round
# keeps a set of rows that an earlier one kept: from there on the fits would only repeat. The band of the kept rows
# is widened by the share of the normal spread that trimming removes, or else it would shrink round after round.
robust.lm <- function(formula, data, most_rounds = 50) {
  cut <- qnorm(0.975)
  trimmed_sd <- sqrt(1 - 2 * cut * dnorm(cut) / 0.95)
  response <- model.response(model.frame(formula, data))
  kept <- rep(TRUE, nrow(data))
  seen <- list()
  for (round in seq_len(most_rounds)) {
    fit <- lm(formula, data[kept, ])
    seen[[round]] <- kept
    kept <- unname(abs(response - predict(fit, data)) <= error_band(fit)[2] / trimmed_sd)
    if (any(vapply(seen, identical, TRUE, kept))) {
      fit$rounds <- round
      return(fit)
    }
  }
  stop("no convergence in ", most_rounds, " rounds")
}

heading("(d) Repeated")
last <- robust.lm(y ~ I(x^2), data)
print(round(c(describe(last), rounds = last$rounds), 3))
par(mfrow = c(1, 2), pty = "s")
show_fit(last, "robust.lm")

heading("(d) Three predictors, simulated, with a tenth of the responses spoiled")
set.seed(1)
truth <- c(1, 2, -3, 0.5)
wide <- data.frame(u = runif(500), v = runif(500), w = runif(500))
wide$y <- drop(cbind(1, as.matrix(wide)) %*% truth) + rnorm(500, sd = 0.1)
wide$y[1:50] <- runif(50, 0, 10)
estimates <- rbind(truth, lm = coef(lm(y ~ ., wide)), robust.lm = coef(robust.lm(y ~ ., wide)))
print(round(estimates, 3))
worst <- round(apply(abs(sweep(estimates, 2, truth)), 1, max), 2)

slopes <- round(c(coef(first)[2], coef(second)[2], coef(last)[2]), 2)
kurtoses <- round(c(describe(first)["kurtosis"], describe(second)["kurtosis"], describe(last)["kurtosis"]), 1)
conclude(
  "the outliers flatten the curve: a is ", slopes[1], " where it should be 1. One refit brings it to ", slopes[2],
  " and robust.lm to ", slopes[3], ". Normal residuals have kurtosis 3; these have ", kurtoses[1], ", then ",
  kurtoses[2], ", then ", kurtoses[3], ": one round leaves heavy tails, and the last also trims the normal ones. With ",
  "three predictors the largest error in a coefficient falls from ", worst["lm"], " to ", worst["robust.lm"], "."
)
