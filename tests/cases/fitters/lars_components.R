# The components and trace of each type of path, and cross-validation by steps.
suppressMessages(library(lars))
data(diabetes)
x <- unclass(diabetes$x)
stage <- lars(x, diabetes$y, type = "forward.stagewise", trace = TRUE)
stage
stage[c("df", "entry", "lambda", "Gamrat", "arc.length")]
x <- as.matrix(stackloss[1:3]); y <- stackloss$stack.loss
unclass(lars(x, y, type = "stepwise"))[-1]
bare <- lars(unname(x), y, normalize = FALSE, intercept = FALSE, use.Gram = FALSE, trace = TRUE)
bare
summary(bare, sigma2 = 9)
predict(bare, x[1:2, ])
set.seed(2)
cv.lars(x, y, K = 3, type = "lar", plot.it = FALSE)[1:4]
cv.folds(7, 3)
