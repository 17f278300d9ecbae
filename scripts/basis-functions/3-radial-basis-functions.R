# Ridge regression (lambda = 0.1) on 101 radial basis functions of bandwidth h, with centres h / sqrt(2) apart, for 70
# simulated points in [-1, 1].
# (a) Why are many weights near zero at h = 0.2, and more at h = 1?
# (b) Is the h with the least training cost a good choice?
# (c) What goes wrong when the outputs lie in [1000, 1010], and what mends it?
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
set.seed(3)
simulate <- function(n) {
  x <- runif(n, -1, 1)
  data.frame(x, y = pmin(pmax(0.5 * sin(3 * x) + rnorm(n, sd = 0.25), -1), 1))
}
train <- simulate(70)
test <- simulate(500)
grid <- seq(-1, 1, length.out = 400)

centres <- function(h) (1:101 - 51) * h / sqrt(2)
features <- function(x, h) exp(-outer(x, centres(h), "-")^2 / h^2)
weights_for <- function(y, h) {
  Phi <- features(train$x, h)
  drop(solve(crossprod(Phi) + 0.1 * diag(101), crossprod(Phi, y)))
}

heading("(a) Idle weights")
par(mfrow = c(2, 2))
idle <- sapply(c("h = 0.2" = 0.2, "h = 1" = 1), function(h) {
  w <- weights_for(train$y, h)
  plot(train, pch = 20, main = paste("h =", h))
  lines(grid, features(grid, h) %*% w, col = "navy", lwd = 2)
  plot(centres(h), w, type = "h", col = "navy", xlab = "Centre", ylab = "Weight", main = "Data lie between the dashes")
  abline(v = c(-1, 1), lty = 2)
  c(centres.among.data = sum(abs(centres(h)) <= 1), weights.below.0.001 = sum(abs(w) < 0.001))
})
print(idle)

heading("(b) Choosing h")
bandwidths <- c(0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2)
scores <- t(sapply(bandwidths, function(h) {
  w <- weights_for(train$y, h)
  cost <- sum((train$y - features(train$x, h) %*% w)^2) + 0.1 * sum(w^2)
  c(h = h, cost = cost, held.out.rmse = rmse(test$y - features(test$x, h) %*% w))
}))
print(round(scores, 3))
by_cost <- scores[which.min(scores[, "cost"]), ]
by_error <- scores[which.min(scores[, "held.out.rmse"]), ]
plot(scores[, c("h", "cost")], log = "x", type = "b", pch = 19, main = "Training cost")
plot(scores[, c("h", "held.out.rmse")], log = "x", type = "b", pch = 19, main = "Held-out error")

heading("(c) Outputs near 1005")
shift <- function(y) 1005 + 5 * y
large <- shift(train$y)
raw <- function(x) features(x, 0.2) %*% weights_for(large, 0.2)
centred <- function(x) mean(large) + features(x, 0.2) %*% weights_for(large - mean(large), 0.2)
errors <- round(c(raw = rmse(shift(test$y) - raw(test$x)), centred = rmse(shift(test$y) - centred(test$x))), 2)
print(errors)
matplot(grid, cbind(raw(grid), centred(grid)), type = "l", lty = 1, lwd = 2, col = c("firebrick", "navy"),
  xlab = "x", ylab = "y", main = "Large outputs"
)
points(train$x, large, pch = 20, cex = 0.6)
legend("bottom", names(errors), lwd = 2, col = c("firebrick", "navy"), bty = "n")

conclude(
  "a basis function far from the data cannot lower the error, so the penalty sets its weight to zero: ", idle[2, 1],
  " weights at h = 0.2 and ", idle[2, 2], " at h = 1, whose centres spread wider. The training cost picks h = ",
  by_cost["h"], ", which fits the noise (held-out RMSE ", round(by_cost["held.out.rmse"], 2), "); held-out data pick ",
  by_error["h"], " (", round(by_error["held.out.rmse"], 2), "). Large outputs need large weights, which the penalty ",
  "resists: RMSE ", errors["raw"], ", against ", errors["centred"], " once the mean is subtracted."
)
