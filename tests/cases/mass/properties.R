# What the mathematics promises, on random problems.
library(MASS)
set.seed(11)
holds <- function(a, b, tolerance = 1e-7) isTRUE(all.equal(c(unname(a)), c(unname(b)), tolerance = tolerance))
results <- replicate(5, {
  x <- matrix(rnorm(72), 24) %*% matrix(rnorm(9), 3)
  g <- gl(3, 1, 24)
  y <- drop(x %*% 1:3) + rt(24, 2)
  row <- sample(24, 1)
  refitted <- function(fitter) predict(fitter(x[-row, ], g[-row], prior = rep(1 / 3, 3)), x[row, ])$posterior
  scores <- predict(lda(x, g), x)$x
  a <- x[1:5, 1:2] %*% matrix(rnorm(8), 2)
  m <- rlm(y ~ x, acc = 1e-12, maxit = 500)
  c(
    lda_left_out = holds(lda(x, g, CV = TRUE)$posterior[row, ], refitted(lda)),
    qda_left_out = holds(qda(x, g, CV = TRUE)$posterior[row, ], refitted(qda)),
    scores_are_sphered = holds(crossprod(resid(lm(scores ~ g))) / 21, diag(2)),
    penrose = holds(a %*% ginv(a) %*% a, a) && holds(a %*% ginv(a), t(a %*% ginv(a))),
    null_is_orthogonal = holds(crossprod(Null(a), a), matrix(0, 3, 4)),
    huber_score_is_zero = holds(crossprod(cbind(1, x), pmax(pmin(resid(m) / m$s, 1.345), -1.345)), rep(0, 4)),
    trimming_breaks_late = holds(coef(lqs(x[, 1], c(2 * x[1:15, 1] + 1, 1000 + y[16:24]))), 1:2)
  )
})
apply(results, 1, all)
