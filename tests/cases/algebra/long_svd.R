# Long matrices take a faster route to the same vectors, signs included.
set.seed(1)
for (shape in list(c(3000, 20), c(20, 3000), c(1300, 30), c(30, 1300))) {
  a <- matrix(rnorm(prod(shape)), shape[1])
  parts <- svd(a)
  print(round(rbind(parts$d, parts$u[1, ], parts$v[2, ])[, c(1:4, 19:20)], 6))
  print(max(abs(parts$u %*% (parts$d * t(parts$v)) - a)) < 1e-12)
  print(all.equal(svd(a, 0, 0)$d, parts$d))
}
# Nearly collinear columns keep their small singular value.
a <- matrix(rnorm(60000), 3000)
a[, 2] <- a[, 1] + 1e-9 * a[, 2]
print(signif(svd(a)$d[20], 4))
