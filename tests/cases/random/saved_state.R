# .Random.seed follows the stream, a copy of it does not, and assigning it restores the stream.
exists(".Random.seed")
set.seed(1)
saved <- .Random.seed
first <- runif(2)
c(saved[2], .Random.seed[2])
runif(1)
.Random.seed[2]
.Random.seed <- saved
identical(runif(2), first)
restore <- function() { old <- get(".Random.seed", globalenv()); on.exit(assign(".Random.seed", old, globalenv())); rnorm(1) }
restore() == rnorm(1)
rm(.Random.seed)
length(c(runif(1), .Random.seed))
suppressWarnings(set.seed(1, sample.kind = "Rounding"))
sample(10)
RNGkind()
RNGversion("4.0.0")
set.seed(1, normal.kind = "Box-Muller")
c(rnorm(3), sample(10, 2))
