# What is left of a sum that cancels is the rounding of x87 arithmetic.
set.seed(1)
for (n in c(3, 10, 50, 400)) {
  z <- scale(matrix(rexp(2 * n), n))
  print(c(sum(z[, 1]), mean(z[, 1]), colMeans(z), colSums(z)))
}
