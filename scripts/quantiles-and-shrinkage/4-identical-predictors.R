# One predictor, no intercept, and a tight bound s: on the sum of squared coefficients for ridge, and on the sum of
# their sizes for the lasso. What happens to each when a copy of the predictor is added? The data are simulated.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
set.seed(4)
x <- rnorm(50)
y <- 3 * x + rnorm(50)
s <- 1
rss <- function(b1, b2) mapply(function(b1, b2) sum((y - b1 * x - b2 * x)^2), b1, b2)

# The bound is tight, so the best point lies on the edge: a circle for ridge and a diamond for the lasso.
angle <- 0:719 * pi / 360
directions <- cbind(b1 = cos(angle), b2 = sin(angle))
edges <- list(Ridge = sqrt(s) * directions, Lasso = s * directions / rowSums(abs(directions)))

par(mfrow = c(1, 2), pty = "s")
grid <- seq(-1.5, 2, length.out = 30)
for (name in names(edges)) {
  heading(name, " with s = ", s)
  edge <- edges[[name]]
  errors <- rss(edge[, 1], edge[, 2])
  best <- edge[errors < min(errors) + 1e-8, , drop = FALSE]
  cat("One predictor: b =", edge[1, 1], "and RSS", round(errors[1], 2), "\n")
  cat("Two copies: RSS", round(min(errors), 2), "at", nrow(best), "of 720 points on the edge, such as\n")
  shown <- best[unique(round(seq(1, nrow(best), length.out = 3))), , drop = FALSE]
  print(round(cbind(shown, sum = rowSums(shown)), 4))
  contour(grid, grid, outer(grid, grid, rss), asp = 1, col = "grey50", xlab = "b1", ylab = "b2", main = name)
  polygon(edge, border = "navy", lwd = 2)
  points(best, pch = 19, col = "firebrick")
}

conclude(
  "the fit depends only on b1 + b2. Ridge has one solution, the equal split sqrt(s / 2) each; the total effect grows ",
  "by a factor of sqrt(2), so the copy weakens the bound. The lasso has a whole segment of solutions: any split of s ",
  "into two parts of the same sign, all with the old fit."
)
