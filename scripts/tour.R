# A tour of the five fitters, on a curve with outliers.
# Usage: yhat scripts/tour.R [FILE.Rdata], where the file holds a table `data` with columns x and y.
suppressMessages({
  library(MASS)
  library(quantreg)
  library(lars)
  library(nnet)
})

path <- commandArgs(trailingOnly = TRUE)[1]
if (is.na(path)) {
  # Simulated: y = x^2 with a little noise, except that about one y in nine is arbitrary.
  set.seed(2015)
  data <- data.frame(x = runif(1000))
  data$y <- ifelse(runif(1000) < 0.11, runif(1000), data$x^2 + rnorm(1000, sd = 0.05))
} else {
  load(path)
}
summary(data)

cat("\n== Least squares: the outliers pull it away from y = x^2 ==\n")
squares <- lm(y ~ I(x^2), data = data)
summary(squares)

cat("== Least absolute deviations: they hardly move it ==\n")
deviations <- rq(y ~ I(x^2), tau = 0.5, data = data)
deviations

# Least squares assumes normal errors. Least absolute deviations assumes Laplace errors, whose size is exponential.
half_width <- c(
  lm = qnorm(0.975, sd = sd(residuals(squares))),
  rq = qexp(0.95, rate = 1 / mean(abs(residuals(deviations))))
)
cat("\nHalf-widths of the 95% bands:\n")
half_width

draw_fit <- function(fit, half_width, colour) {
  grid <- data.frame(x = seq(0, 1, length.out = 101))
  centre <- predict(fit, grid)
  lines(grid$x, centre, col = colour, lwd = 2)
  lines(grid$x, centre - half_width, col = colour, lty = "dashed")
  lines(grid$x, centre + half_width, col = colour, lty = "dashed")
}
plot(y ~ x, data = data, pch = 20, col = "grey60", ylim = c(-0.2, 1.35), main = "Two fits with their 95% bands")
draw_fit(squares, half_width["lm"], "firebrick")
draw_fit(deviations, half_width["rq"], "dodgerblue3")
legend("topleft", c("least squares (lm)", "least absolute deviations (rq)"),
       col = c("firebrick", "dodgerblue3"), lwd = 2, bty = "n")

cat("\n== Ridge regression on five powers of x ==\n")
powers <- outer(data$x, 1:5, "^")
colnames(powers) <- paste0("x", 1:5)
ridge <- lm.ridge(y ~ ., data = data.frame(powers, y = data$y), lambda = c(0, 0.1, 1, 10, 100))
round(coef(ridge), 4)
select(ridge)

cat("\n== The lasso on the same powers ==\n")
lasso <- lars(powers, data$y, type = "lasso")
lasso
round(coef(lasso, s = 4, mode = "step"), 4)

cat("\n== A network with three hidden units ==\n")
set.seed(1)
network <- nnet(y ~ x, data = data, size = 3, linout = TRUE, decay = 0.01, maxit = 20)
network
round(predict(network, data.frame(x = c(0.25, 0.5, 0.75))), 3)
