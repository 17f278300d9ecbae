x <- cbind(one = 1, a = c(1, 2, 4, 7), b = c(3, 1, 4, 1))
y <- c(2, 3, 7, 8)
solve(crossprod(x))
solve(t(x) %*% x, t(x) %*% y)
chol(crossprod(x))
c(det(crossprod(x)), determinant(-diag(3))$sign)
aliased <- qr(cbind(x[, 1:2], shifted = x[, 2] + 1, b = x[, 3]))
aliased[c("rank", "pivot")]
qr.coef(aliased, y)
qr.R(qr(x))
qr.Q(qr(x))
svd(x)
eigen(matrix(c(2, 1, 1, 3), 2))
eigen(matrix(c(0.9, 0.5, 0.1, 0.5), 2))
eigen(matrix(c(0, 1, -1, 0), 2))$values
c(kappa(x), kappa(x, exact = TRUE), rcond(crossprod(x)))
sapply(c("O", "I", "F", "M", "2"), norm, x = x)
pivoted <- qr(x, LAPACK = TRUE)
pivoted
qr.coef(pivoted, y)
for (bad in expression(x %*% x, solve(matrix(0, 2, 2)), solve(x), chol(diag(c(1, -1))), eigen(diag(c(1, NA))))) {
  cat(conditionMessage(tryCatch(eval(bad), error = identity)), "\n")
}
