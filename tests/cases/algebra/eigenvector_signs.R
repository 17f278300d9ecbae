# Rounding picks these signs, and the basis of a repeated eigenvalue. Recorded with OpenBLAS's AVX-512 kernels.
set.seed(1)
for (p in c(3, 4, 5, 8, 10, 20)) for (rho in c(0.2, 0.5, 0.8)) {
  banded <- rho^abs(outer(1:p, 1:p, "-"))
  even <- matrix(rho, p, p) + diag(1 - rho, p)
  draws <- c(MASS::mvrnorm(1, numeric(p), banded) %*% 1:p, MASS::mvrnorm(1, numeric(p), even) %*% 1:p)
  cat(p, rho, round(draws, 5), "\n")
}
round(eigen(cor(mtcars))$vectors[1:2, ], 4)

# Whatever the spectrum and the scale, the vectors are orthonormal and rebuild the matrix.
worst <- 0
for (trial in 1:60) {
  p <- sample(3:32, 1)
  basis <- qr.Q(qr(matrix(rnorm(p * p), p)))
  spectrum <- switch(trial %% 4 + 1, rnorm(p), sample(-1:2, p, TRUE) + 0.5, 10^-runif(p, 0, 18), 1 + 1e-13 * 1:p)
  a <- basis %*% (spectrum * 10^sample(c(-100, 0, 0, 9), 1) * t(basis))
  found <- eigen(a + t(a))
  rebuilt <- found$vectors %*% (found$values * t(found$vectors))
  worst <- max(worst, abs(crossprod(found$vectors) - diag(p)), abs(rebuilt - a - t(a)) / max(abs(a)))
}
worst < 1e-10
