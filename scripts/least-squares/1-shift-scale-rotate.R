# What happens to the least squares solution when (a) k is added to every output, (b) every output is multiplied by k,
# and (c) the points are rotated? The data are simulated.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
set.seed(1)
X <- matrix(runif(100, -2, 2), 50, dimnames = list(NULL, 1:2))
y <- drop(1 + X %*% c(0.8, -0.3)) + rnorm(50, sd = 0.5)
k <- 3
angle <- pi / 6
R <- rbind(c(cos(angle), -sin(angle)), c(sin(angle), cos(angle)))

heading("(a, b) k = 3, and (c) the inputs rotated by 30 degrees")
fit <- lm(y ~ X)
w <- coef(fit)
rotated <- lm(y ~ I(X %*% t(R)))
fits <- rbind(original = w, shifted = coef(lm(y + k ~ X)), scaled = coef(lm(k * y ~ X)), rotated = coef(rotated))
print(round(fits, 4))
facts <- c(
  "shifting adds k to the intercept alone" = agree(fits["shifted", ], w + c(k, 0, 0)),
  "scaling multiplies every weight by k" = agree(fits["scaled", ], k * w),
  "rotating the inputs rotates the slopes" = agree(fits["rotated", ], c(w[1], R %*% w[-1])),
  "and leaves the predictions" = agree(fitted(rotated), fitted(fit))
)
print(cbind(holds = facts))
stopifnot(facts)

heading("(c) The points (x1, y) rotated by 30 degrees, output included")
before <- cbind(X[, 1], y)
after <- before %*% t(R)
line_through <- function(points) lm(points[, 2] ~ points[, 1])
degrees <- function(slope) atan(slope) * 180 / pi
axis_slope <- function(points) with(prcomp(points), rotation[2, 1] / rotation[1, 1])
turns <- round(c(
  least.squares = degrees(coef(line_through(after))[[2]]) - degrees(coef(line_through(before))[[2]]),
  principal.axis = degrees(axis_slope(after)[[1]]) - degrees(axis_slope(before)[[1]])
), 1)
print(turns)
plot(rbind(before, after), asp = 1, pch = 20, col = rep(c("navy", "firebrick"), each = 50), xlab = "x", ylab = "y")
abline(line_through(before), col = "navy")
abline(line_through(after), col = "firebrick")
legend("topleft", c("Original", "Rotated"), pch = 20, lty = 1, col = c("navy", "firebrick"), bty = "n")

conclude(
  "the solution follows a shift or a scaling of the outputs and a rotation of the inputs exactly. It does not follow ",
  "a rotation that mixes inputs with outputs, since it measures errors vertically: the line turns by ",
  turns["least.squares"], " degrees, not 30. The principal axis, which measures them at right angles, does."
)
