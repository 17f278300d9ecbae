# Fit polynomials of rising degree to a few noisy points, print their coefficients, and find what causes overfitting.
# The data are simulated from a sine.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
set.seed(5)
simulate <- function(n) {
  x <- seq(0, 1, length.out = n)
  data.frame(x, y = sin(2 * pi * x) + rnorm(n, sd = 0.3))
}
train <- simulate(10)
test <- simulate(500)
polynomial <- function(degree, data = train) lm(y ~ poly(x, degree, raw = TRUE), data)
test_error <- function(fit) rmse(test$y - predict(fit, test))

heading("Coefficients")
par(mfrow = c(2, 2))
for (degree in c(1, 3, 6, 9)) {
  fit <- polynomial(degree)
  cat("Degree ", degree, ": ", toString(signif(coef(fit), 3)), "\n", sep = "")
  plot(train, pch = 19, ylim = c(-2, 2), main = paste("Degree", degree))
  curve(sin(2 * pi * x), add = TRUE, col = "grey60")
  lines(test$x, predict(fit, test), col = "navy", lwd = 2)
}

heading("Errors")
scores <- t(sapply(1:9, function(degree) {
  fit <- polynomial(degree)
  c(degree = degree, train = rmse(residuals(fit)), test = test_error(fit), largest = signif(max(abs(coef(fit))), 3))
}))
scores <- as.data.frame(round(scores, 3))
print(scores, row.names = FALSE)
par(mfrow = c(1, 1))
matplot(scores$degree, scores[c("train", "test")], type = "b", pch = 19, lty = 1, xlab = "Degree", ylab = "RMSE")
legend("bottomleft", c("Training", "Test"), col = 1:2, pch = 19, bty = "n")
more_data <- round(test_error(polynomial(9, simulate(200))), 3)

conclude(
  "the training error falls to zero at degree 9, but the test error is least at degree ", which.min(scores$test),
  " (", min(scores$test), ", against ", scores$test[9], "), and the coefficients grow huge as they cancel to pass ",
  "through the noise. The cause is too many parameters for the data, not the degree itself: with 200 points, degree ",
  "9 has test error ", more_data, ", near the noise of 0.3."
)
