# Least absolute deviations (LAD) on the data of exercise 1.
# (a) Fit y = a x^2 + b with rq, and with a gradient descent of our own.
# (b) Fit a Laplace distribution to the residuals, draw its 95% band, and compare with least squares.
# Optional argument: the path of regression-benchmark.Rdata.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(quantreg)
data <- benchmark_data()

# For any a the best b is a median, so only a descends. The gradient does not vanish near the optimum of an absolute
# loss, so the step is halved whenever it overshoots.
descend <- function(z, y, step = 1, tolerance = 1e-7) {
  z <- z - mean(z)
  a <- 0
  previous <- 0
  while (step > tolerance) {
    direction <- sign(sum(sign(y - a * z - median(y - a * z)) * z))
    if (direction != previous) step <- step / 2
    if (direction == 0) break
    a <- a + step * direction
    previous <- direction
  }
  a
}

heading("(a) Three fits")
lad <- rq(y ~ I(x^2), tau = 0.5, data = data, method = "br")
a <- descend(data$x^2, data$y)
squares <- lm(y ~ I(x^2), data)
fits <- rbind(rq = coef(lad), descent = c(median(data$y - a * data$x^2), a), lm = coef(squares))
colnames(fits) <- c("b", "a")
loss <- apply(fits, 1, function(fit) sum(abs(data$y - fit[1] - fit[2] * data$x^2)))
print(round(cbind(fits, loss), 3))

# The distance of a Laplace variable from its centre is exponential, so 95% lie within that distribution's 95% point.
# yhat also has qlaplace(c(0.025, 0.975), centre, spread).
heading("(b) Laplace band")
errors <- residuals(lad)
centre <- median(errors)
spread <- mean(abs(errors - centre))
band <- centre + c(-1, 1) * qexp(0.95, rate = 1 / spread)
normal_band <- qnorm(0.975) * sd(residuals(squares))
print(round(c(mu = centre, beta = spread, lower = band[1], upper = band[2]), 3))
far <- mean(abs(errors - centre) > qexp(0.99, 1 / spread))
cat("Share inside the band:", mean(errors > band[1] & errors < band[2]), "\nShare beyond the 99% point:", far, "\n")

par(mfrow = c(1, 2), pty = "s")
grid <- data.frame(x = seq(min(data$x), max(data$x), length.out = 100))
plot(y ~ x, data, pch = 20, cex = 0.6, col = "grey50", main = "LAD and its 95% band", ylim = range(data$y) + c(0, 0.2))
matlines(grid$x, outer(predict(lad, grid), c(0, band), "+"), lty = c(1, 2, 2), lwd = 2, col = "navy")
lines(grid$x, predict(squares, grid), lwd = 2, col = "firebrick")
legend("topleft", c("LAD", "Least squares"), lwd = 2, col = c("navy", "firebrick"), bg = "white", cex = 0.8)
p <- ppoints(length(errors))
laplace <- centre + sign(p - 0.5) * qexp(abs(2 * p - 1), 1 / spread)
qqplot(laplace, errors, pch = 20, cex = 0.6, xlab = "Laplace quantiles", ylab = "Residuals", main = "Q-Q plot")
abline(0, 1, col = "navy")

conclude(
  "LAD finds a = ", round(fits["rq", "a"], 2), " without removing a row, where least squares finds ",
  round(fits["lm", "a"], 2), "; the truth is 1. Its band has half-width ", round(diff(band) / 2, 2), " against ",
  round(normal_band, 2), " in exercise 1. A Laplace distribution has 1% beyond its 99% point and the residuals have ",
  round(100 * far, 1), "%, so it is ", if (far > 0.02) "still too light in the tails." else "a fair description."
)
