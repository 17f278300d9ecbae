# Products with a large transpose, whose cells are made only if something else reads them.
set.seed(2)
x <- matrix(round(rnorm(1200), 1), 400, dimnames = list(NULL, c("a", "b", "c")))
y <- round(rnorm(400), 1)
turned <- t(x)
x[1, 1] <- 100
turned %*% y
t(x) %*% x
turned %*% x
crossprod(turned)[1:2, 1:3]
tcrossprod(turned)
(x %*% t(x))[1:2, 1:3]
y %*% t(t(x))
reshaped <- t(x)
dim(reshaped) <- c(400, 3)
y %*% reshaped
turned[1, 1] <- -1
c(turned %*% y, x[1, 1])
for (rows in c(1, 3, 7, 8)) print(sum((matrix(1:(rows * 5), rows) %*% matrix(1:65, 5))^2))
