# Ridge, the lasso, variable selection or principal components: which suits (a) a few important variables, and (b) an
# important subspace of few dimensions? Each belief is simulated, and the four are then tried on the prostate data.
# Optional argument: the path of prostate.data.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(MASS)
library(lars)
prostate <- prostate_data()

# Each method predicts the rows `new`, with a column for each setting of its tuning parameter.
methods <- list(
  ridge = function(x, y, new) cbind(1, new) %*% t(coef(lm.ridge(y ~ x, lambda = 10^seq(-1, 3, by = 0.25)))),
  lasso = function(x, y, new) predict(lars(x, y), new, s = 0:25 / 25, mode = "fraction")$fit,
  selection = function(x, y, new) predict(lars(x, y, type = "stepwise"), new, s = 1 + seq_len(ncol(x)))$fit,
  components = function(x, y, new) {
    axes <- prcomp(x, scale. = TRUE)
    slopes <- colSums(axes$x * y) / colSums(axes$x^2) # The scores are orthogonal, so their effects add up.
    mean(y) + predict(axes, new) %*% (slopes * upper.tri(diag(ncol(x)), diag = TRUE))
  }
)

# Tunes each method by five-fold cross-validation on the training rows, and gives its mean squared error on the others.
test_errors <- function(x, y, new_x, new_y) {
  folds <- split(sample(nrow(x)), rep_len(1:5, nrow(x)))
  tuned <- sapply(methods, function(method) {
    held_out <- sapply(folds, function(out) colSums((y[out] - method(x[-out, ], y[-out], x[out, ]))^2))
    mean((new_y - method(x, y, new_x)[, which.min(rowSums(held_out))])^2)
  })
  c(least.squares = mean((new_y - cbind(1, new_x) %*% coef(lm(y ~ x)))^2), tuned)
}

# 20 predictors, with 50 rows to train on and 300 to test on. The noise has variance 1.
simulate <- function(is_sparse) {
  x <- matrix(rnorm(350 * 20), 350)
  factors <- matrix(rnorm(350 * 2), 350)
  if (!is_sparse) x <- x + factors %*% matrix(sample(c(-1, 1), 40, replace = TRUE), 2)
  y <- drop((if (is_sparse) x[, 1:2] else factors) %*% c(2, -2)) + rnorm(350)
  test_errors(x[1:50, ], y[1:50], x[-(1:50), ], y[-(1:50)])
}

heading("Test MSE: means of 10 simulated data sets of each kind, and the prostate data")
set.seed(5)
predictors <- function(table) as.matrix(table[names(table) != "lpsa"])
errors <- rbind(
  "few variables" = rowMeans(replicate(10, simulate(TRUE))),
  "subspace" = rowMeans(replicate(10, simulate(FALSE))),
  "prostate" = with(prostate, test_errors(predictors(train), train$lpsa, predictors(test), test$lpsa))
)
print(round(errors, 3))
barplot(t(errors), beside = TRUE, legend.text = TRUE, ylab = "Test MSE", col = hcl.colors(5))

best_two <- function(case) paste(names(sort(errors[case, ]))[1:2], collapse = " and ")
conclude(
  "when few variables matter, the best two are ", best_two("few variables"), ", which can set coefficients to zero. ",
  "When a subspace matters they are ", best_two("subspace"), ", which keep the directions of large variance; that ",
  "helps only if those are the directions that matter. On the prostate data they are ", best_two("prostate"),
  ", though ", nrow(prostate$test), " test rows are too few to settle it."
)
