# Coloured noise. Two outputs are a linear map A of two inputs, and the noise enters with the inputs.
# (a) Simulate 100 rows, fit them with lm, and look for correlation in the residuals.
# (b) Find the mean and covariance of the noise when inputs and outputs are both measured with error.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(car)
set.seed(2)
A <- rbind(c(1, 8), c(1, 1))
noise <- function(n, sd) matrix(rnorm(2 * n, sd = sd), n)

heading("(a) Simulated data")
x <- matrix(runif(200), 100, dimnames = list(NULL, 1:2))
y <- (x + noise(100, 0.1)) %*% t(A)
colnames(y) <- c("y1", "y2")
fit <- lm(y ~ x)
print(round(t(coef(fit)), 3))
errors <- residuals(fit)
cat("Covariance of the residuals:\n")
print(round(cov(errors), 4))

par(mfrow = c(1, 2), pty = "s")
dataEllipse(errors[, 1], errors[, 2], levels = c(0.5, 0.95), xlab = "Residual of y1", ylab = "Residual of y2",
  xlim = c(-2.5, 2.5), ylim = c(-0.45, 0.45), main = "50% and 95% ellipses"
)
by_first <- order(errors[, 1])
matplot(errors[by_first, ], type = "l", lty = 1, col = c("navy", "firebrick"), main = "Both errors",
  xlab = "Rows, sorted by the error of y1", ylab = "Error"
)
legend("topleft", c("y1", "y2"), lty = 1, col = c("navy", "firebrick"), bty = "n")

# A e_x + e_y is a sum of independent normal terms of mean 0, so its covariance is sx^2 A A' + sy^2 I.
heading("(b) Formula and simulation, for standard deviations sx = 0.1 and sy = 0.2")
covariance <- function(sx, sy) sx^2 * tcrossprod(A) + sy^2 * diag(2)
draws <- noise(50000, 0.1) %*% t(A) + noise(50000, 0.2)
print(covariance(0.1, 0.2))
print(round(cov(draws), 3))
cat("Mean:", round(colMeans(draws), 3), "\n")

conclude(
  "the residuals have correlation ", round(cor(errors)[1, 2], 2), ", where theory gives ",
  round(cov2cor(covariance(0.1, 0))[1, 2], 2), ": the ellipse is tilted and the two errors rise together, because ",
  "both outputs share the same input noise. The noise has mean 0 and covariance sx^2 A A' + sy^2 I, which is ",
  "diagonal only if the rows of A are orthogonal."
)
