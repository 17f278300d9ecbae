# Property: in both tails and down to exp(-500), the quantile of a probability gives that probability back.
set.seed(1)
log_p <- -c(0.7, 2, 10, 60, 500)
holds <- function(name, lower, ...) {
  x <- do.call(paste0("q", name), list(log_p, ..., lower.tail = lower, log.p = TRUE))
  back <- do.call(paste0("p", name), list(x, ..., lower.tail = lower, log.p = TRUE))
  all(abs(back / log_p - 1) < 1e-12)
}
for (round in 1:8) for (lower in c(TRUE, FALSE)) {
  a <- runif(1, 2, 30)
  b <- runif(1, 2, 30)
  stopifnot(holds("norm", lower, a, b), holds("lnorm", lower, 0, a / 10), holds("exp", lower, a), holds("t", lower, a),
            holds("gamma", lower, a, b), holds("chisq", lower, a), holds("f", lower, a, b), holds("weibull", lower, a, b),
            holds("logis", lower, a, b), holds("cauchy", lower, a, b), holds("beta", TRUE, a, b))
  counts <- 0:12
  stopifnot(qbinom(pbinom(counts, 25, 0.2 + a / 70, lower), 25, 0.2 + a / 70, lower) == counts,
            qpois(ppois(counts, 5 + a / 5, lower), 5 + a / 5, lower) == counts)
}
# Property: masses add up to the distribution function.
for (name in c("binom", "nbinom")) stopifnot(all.equal(cumsum(get(paste0("d", name))(0:9, 12, 0.4)), get(paste0("p", name))(0:9, 12, 0.4)))
cat("all hold\n")
