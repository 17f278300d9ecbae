suppressMessages(library(glmnet))
x <- as.matrix(swiss[-1])
# With no penalty the fit is least squares.
path <- glmnet(x, swiss$Fertility, lambda = c(1, 0), thresh = 1e-18)
plain <- lm(swiss$Fertility ~ x)
max(abs(fitted(path, s = 0) - fitted(plain)), abs(residuals(path)[, 2] - residuals(plain))) < 1e-5
# The columns of new rows are matched by name.
identical(predict(path, x[, 5:1]), predict(path, x))
tryCatch(glmnet(x, swiss$Fertility, lamda = 1), error = function(e) "stops")
