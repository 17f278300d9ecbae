# On a rippled surface the simplex grows before it first shrinks, and sometimes it degenerates (code 10).
rippled <- function(p) sum((p - seq_along(p))^2) + cos(7 * p[1]) * sin(23 * p[2])
set.seed(1)
for (size in 2:4) {
  runs <- replicate(20, unlist(optim(runif(size, -0.5, 0.5), rippled)[c("counts", "convergence")]))
  print(unname(runs[-2, ]))
}
