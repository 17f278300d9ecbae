# On tied, rank-deficient and badly scaled designs, short and tall, residuals are orthogonal to the columns,
# and the streamed fit agrees with the decomposition that is computed later.
set.seed(20)
for (rows in c(12, 90, 700)) for (kind in c("tied", "deficient", "scaled")) {
  x <- matrix(rnorm(rows * 4), rows)
  x <- switch(kind, tied = round(x), deficient = cbind(x, x[, 1] - 2 * x[, 3]), scaled = 1e4 + x %*% diag(10^c(-1, 0, 5, 9)))
  g <- gl(3, 1, rows)
  y <- rnorm(rows)
  w <- c(0, runif(rows - 1))
  fit <- lm(y ~ x + g, weights = w)
  design <- model.matrix(fit)
  cosines <- crossprod(design, w * resid(fit)) / sqrt(colSums(design^2) * sum(resid(fit)^2))
  sums <- anova(fit)$`Sum Sq`
  dropped <- drop1(fit)$RSS[3]
  cat(rows, kind, fit$rank, max(abs(cosines)) < 1e-10,
      isTRUE(all.equal(sum(sums), deviance(lm(y ~ 1, weights = w)))),
      isTRUE(all.equal(dropped, deviance(lm(y ~ x, weights = w)))),
      isTRUE(all.equal(sum(fit$effects[-seq_len(fit$rank)]^2), deviance(fit))),
      isTRUE(all.equal(sum(hatvalues(fit)), fit$rank)), "\n")
}
