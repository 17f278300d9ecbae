# Minimise the sum of |error|^p in place of squares. How can it be computed for a general p, what goes wrong as p moves
# away from 2, and is p < 2 more robust to outliers? The data are simulated.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(quantreg)
set.seed(4)
x <- runif(50, 0, 10)

# Only p = 2 has a closed form. For p >= 1 the loss is convex, and so is its minimum over the intercept, so one search
# nested in another finds the optimum even where there is no gradient.
fit_lp <- function(y, p) {
  best_intercept <- function(slope) optimize(function(a) sum(abs(y - a - slope * x)^p), c(-50, 50), tol = 1e-7)
  slope <- optimize(function(slope) best_intercept(slope)$objective, c(-10, 10), tol = 1e-6)$minimum
  c(intercept = best_intercept(slope)$minimum, slope = slope)
}
simulate <- function(outliers) 1 + 2 * x + rnorm(50) + 30 * (seq_along(x) %in% sample(50, outliers))

heading("One data set with 5 outliers; the truth is 1 + 2 x")
y <- simulate(5)
powers <- c(1, 1.5, 2, 4)
fits <- t(sapply(powers, fit_lp, y = y))
print(round(cbind(p = powers, fits), 2))
cat("p = 2 is lm:", agree(fits[3, ], coef(lm(y ~ x)), 1e-4), "\n")
cat("p = 1 is rq:", agree(fits[1, ], coef(rq(y ~ x)), 1e-3), "\n")

heading("Local minima in the location of five points")
places <- seq(-1, 11, by = 0.01)
minima <- sapply(c("p = 0.5" = 0.5, "p = 1.5" = 1.5), function(p) {
  loss <- rowSums(abs(outer(places, c(0, 1, 3, 7, 10), "-"))^p)
  sum(diff(sign(diff(loss))) > 0)
})
print(minima)

heading("Mean distance from the true line, over 12 data sets")
distances <- sapply(c(clean = 0, outliers = 5), function(outliers) {
  rowMeans(replicate(12, {
    y <- simulate(outliers)
    sapply(powers, function(p) rmse(cbind(1, x) %*% (fit_lp(y, p) - c(1, 2))))
  }))
})
distances <- round(distances, 2)
print(cbind(p = powers, distances))

par(mfrow = c(1, 2), pty = "s")
plot(x, y, pch = 20, main = "One data set", ylim = range(y) + c(0, 12))
for (at in seq_along(powers)) abline(fits[at, ], col = at + 1, lwd = 2)
legend("topleft", paste("p =", powers), col = seq_along(powers) + 1, lwd = 2, bty = "n", ncol = 2)
matplot(powers, distances, type = "b", pch = 19, lty = 1, log = "y", xlab = "p", ylab = "Distance", main = "On average")
legend("topleft", colnames(distances), col = 1:2, pch = 19, bty = "n")

conclude(
  "with outliers the distance from the true line grows with p, from ", distances[1, 2], " at p = 1 through ",
  distances[3, 2], " at p = 2 to ", distances[4, 2], " at p = 4. Without them p = 1 costs a little: ", distances[1, 1],
  " against ", distances[3, 1], ". Below p = 1 the loss is not convex, and has ", minima[1], " minima for five points."
)
