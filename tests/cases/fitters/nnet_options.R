# Masks, case weights, censored classes and Hessians of short nnet fits.
library(nnet)
set.seed(2)
x <- scale(as.matrix(iris[seq(1, 150, 10), 1:2])); classes <- class.ind(iris$Species[seq(1, 150, 10)])
masked <- nnet(x, classes[, 1], size = 1, mask = c(TRUE, FALSE, TRUE, TRUE, TRUE), weights = 1:15, decay = 1:5 / 10, maxit = 8)
summary(masked)
masked[c("n", "nunits", "nconn", "conn", "nsunits", "convergence")]
for (kind in c("linout", "entropy", "softmax", "censored", "skip")) {
  targets <- if (kind == "censored") pmax(classes, classes[15:1, ]) else classes
  fit <- do.call(nnet, c(list(x, targets, size = 1, maxit = 4, decay = 0.01, Hess = TRUE, trace = FALSE), setNames(list(TRUE), kind)))
  print(fit)
  print(round(c(fit$value, fit$Hessian[1, 1:6], diag(fit$Hessian)[4:6]), 5))
}
coef(fit)
predict(fit, x[1, ])
fit <- nnet(Ozone / 200 ~ Wind + factor(Month), airquality, size = 2, maxit = 3, trace = FALSE)
names(fit)
predict(fit, data.frame(Wind = c(5, NA), Month = 6))
which.is.max(c(2, 7, 7, 1))
