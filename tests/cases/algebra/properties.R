# Each decomposition gives back its matrix, at orders on both sides of the change to blocked algorithms.
set.seed(1)
close <- function(a, b) max(Mod(a - b)) < 1e-8 * max(1, Mod(b))
for (n in c(1, 2, 3, 9, 35, 70)) {
  a <- matrix(rnorm(n * n), n)
  tall <- matrix(rnorm(2 * n * n), 2 * n)
  gram <- crossprod(tall)
  symmetric <- eigen(gram)
  general <- eigen(a)
  pivoted <- chol(gram, pivot = TRUE)
  order <- attr(pivoted, "pivot")
  stopifnot(
    close(gram, t(tall) %*% tall),
    close(a %*% solve(a), diag(n)),
    close(a %*% solve(a, gram), gram),
    close(crossprod(chol(gram)), gram),
    close(crossprod(pivoted), gram[order, order]),
    close(chol2inv(chol(gram)), solve(gram)),
    close(chol(gram) %*% backsolve(chol(gram), a), a),
    close(symmetric$vectors %*% (symmetric$values * t(symmetric$vectors)), gram),
    close(general$vectors %*% (general$values * solve(general$vectors)), a),
    close(determinant(gram)$modulus, sum(log(symmetric$values)))
  )
  for (x in list(a, tall, t(tall))) {
    s <- svd(x)
    stopifnot(close(s$u %*% (s$d * t(s$v)), x), close(crossprod(s$u), diag(n)), !is.unsorted(rev(s$d)))
    for (q in list(qr(x), qr(x, LAPACK = TRUE))) {
      stopifnot(close(qr.Q(q) %*% qr.R(q), x[, q$pivot]), close(crossprod(qr.Q(q)), diag(n)))
    }
  }
  cat("order", n, "spectral norm", norm(a, "2"), "\n")
}
