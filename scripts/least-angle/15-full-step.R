# One step of least angle regression by hand, on the sheet's five rows. Find the predictors most correlated with the
# residuals and regress the residuals on them; take a step of length 1; report the change in the residual sum of
# squares and the new active set. As on the sheet, a correlation is the plain inner product x'r.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
X <- cbind(x1 = c(4.5, 5.2, 5.7, 4.6, 5.0), x2 = c(2.3, 3.4, 4.4, 3.6, 3.3), x3 = c(1.3, 1.4, 1.5, 1.0, 1.4))
y <- c(0.3, 0.2, 0.4, 0.2, 0.2)
beta <- c(intercept = -0.1, x1 = 0, x2 = 0.05, x3 = 0.2)
predictions <- function(beta) drop(cbind(1, X) %*% beta)
correlations <- function(beta) drop(crossprod(X, y - predictions(beta)))
strongest <- function(C) names(C)[abs(C) > max(abs(C)) - 1e-10]

heading("Before the step")
residual <- y - predictions(beta)
print(cbind(X, predicted = predictions(beta), y, residual))
print(correlations(beta))
active <- strongest(correlations(beta))
gamma <- qr.coef(qr(X[, active, drop = FALSE]), residual)
cat("Active:", active, "\ngamma:", gamma, "\n")

heading("After a step of length 1")
updated <- beta
updated[active] <- beta[active] + gamma
print(updated)
cat("Predictions:", round(predictions(updated), 4), "\n")
rss <- c(before = sum(residual^2), after = sum((y - predictions(updated))^2))
print(c(rss, change = unname(diff(rss))))
print(round(correlations(updated), 6))

conclude(
  "the step changes the residual sum of squares by ", round(diff(rss), 4), ". A full step is a step of forward ",
  "selection: it leaves ", active, " with no correlation at all, and the most correlated predictor is now ",
  strongest(correlations(updated)), ". Least angle regression stops sooner, where the two are level (exercise 16). ",
  "As that common level falls it traces the lasso's path of least squares under one growing bound on sum(abs(beta))."
)
