matrix(1:6, ncol = 3, byrow = TRUE, dimnames = list(c("a", "b")))
x <- 1:2
cbind(1, x, twice = 2 * x, x^2)
rbind(x, matrix(1:4, 2, dimnames = list(NULL, c("u", "v"))), NULL, last = 0)
cbind(c(a = 1, b = 2), factor(c("low", "high")))
do.call(rbind, list(p = list(1, "s"), q = list(2, "t")))
tryCatch(cbind(diag(2), diag(3)), error = conditionMessage)
tryCatch(matrix(1:5, 2), warning = conditionMessage)
m <- diag(c(2, 3))
colnames(m) <- c("u", "v")
rownames(m) <- colnames(m)
diag(m) <- diag(m) + 1
m[upper.tri(m)] <- 9
t(m)
diag(m)
row(m) - col(m)
aperm(array(1:8, c(2, 2, 2)), c(3, 1, 2))
drop(m %*% x)
toeplitz(c(1, 0.5, 0.25))
embed(1:5, 3)
c(isSymmetric(m), isSymmetric(crossprod(m)))

# A 1 x 1 matrix, as a variance by hand is, takes the names off a variable but not off a temporary.
estimates <- c(a = 1, b = 2)
suppressWarnings(list(estimates / matrix(2), (estimates - 1) / matrix(2)))
