# Sorting and hashing agree with their definitions, at lengths on both sides of each change of algorithm.
set.seed(1)
for (n in c(0, 1, 7, 60, 3000)) {
  x <- sample(c(rnorm(n), round(rnorm(n)), rep(c(NA, Inf, -Inf), n %/% 5)), n)
  g <- sample(c("b", "A", "a", "B"), n, replace = TRUE)
  present <- x[!is.na(x)]
  sorted <- sort(x)
  by_two <- order(g, x)
  stopifnot(
    identical(sorted, x[order(x, na.last = NA)]),
    all(sorted[-1] >= sorted[-length(sorted)]),
    identical(sort(x, decreasing = TRUE), rev(sorted)),
    identical(by_two, order(x)[order(g[order(x)])]),
    identical(order(c(1 + rank(x) * 2^-50, -1e300))[-1], order(rank(x))),
    identical(order(c(as.integer(x > 0), NA), na.last = NA), c(which(x <= 0), which(x > 0))),
    identical(rank(x, ties.method = "first"), order(order(x))),
    sum(rank(x)) == n * (n + 1) / 2,
    identical(unique(x), x[match(x, x) == seq_along(x)]),
    identical(duplicated(g), match(g, g) < seq_along(g)),
    identical(inverse.rle(rle(g)), g),
    identical(findInterval(sorted, unique(sorted)), match(sorted, unique(sorted))),
    max(present, -Inf) == c(-Inf, sorted)[length(sorted) + 1],
    min(present, Inf) == c(sorted, Inf)[1]
  )
  cat(n, "values:", length(unique(x)), "distinct\n")
}
