# When does the design lack full column rank, what goes wrong, and how can one still solve least squares? How does that
# relate to X'X being positive definite? The data are simulated.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(MASS)
set.seed(6)
a <- rnorm(20)
b <- rnorm(20)
y <- 1 + 2 * a - b + rnorm(20, sd = 0.3)
designs <- list(
  "independent columns" = cbind(one = 1, a, b),
  "a sum of other columns" = cbind(one = 1, a, b, sum = a + b),
  "a dummy for every group" = cbind(1, a > 0, a <= 0),
  "more columns than rows" = matrix(rnorm(15), 3)
)

heading("Rank, and the eigenvalues of X'X")
print(t(sapply(designs, function(X) {
  values <- eigen(crossprod(X))$values
  zero <- 1e-10 * values[1]
  c(columns = ncol(X), rank = qr(X)$rank, positive = sum(values > zero), negative = sum(values < -zero))
})))

heading("Three solutions with the column a + b")
X <- designs[["a sum of other columns"]]
dropped <- lm.fit(X, y)$coefficients
solutions <- rbind(
  "drop a column" = replace(dropped, is.na(dropped), 0),
  "pseudo-inverse" = drop(ginv(X) %*% y),
  "ridge, 0.001" = drop(solve(crossprod(X) + 0.001 * diag(4), crossprod(X, y)))
)
print(round(cbind(solutions, rss = colSums((y - X %*% t(solutions))^2), norm = sqrt(rowSums(solutions^2))), 3))
idle <- drop(Null(t(X)))
cat("Any multiple of this can be added:", round(idle / idle[2], 6), "\n")
cat("Largest correlation of two predictors:", round(max(abs(cor(X[, -1])[upper.tri(diag(3))])), 2), "\n")

conclude(
  "X'X never has a negative eigenvalue, since w'X'X w is a sum of squares. It is positive definite, and so ",
  "invertible, just when the rank is full. Otherwise many solutions give the same fit: drop a column, or take the ",
  "shortest by the pseudo-inverse, which a small ridge penalty approaches. Pairwise correlations can miss the ",
  "dependence."
)
