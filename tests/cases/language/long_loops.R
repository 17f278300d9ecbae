# Long loops on numbers, with something unusual far into each: the result is the same as one step at a time.
x <- (1:5000) / 7
total <- 0L; steps <- 0
r <- withCallingHandlers(for (i in 1:5000) { total <- total + i * 300L; steps <- steps + 1 },
                         warning = function(w) { cat("overflow at", i, "\n"); invokeRestart("muffleWarning") })
c(total, steps, i)
grown <- numeric(3000); kept <- grown
for (i in 1:5000) grown[i] <- x[i]^2
c(length(grown), sum(grown), sum(kept))
s <- 0; for (i in 1:5003) s <- s + x[i]; s
y <- x; y[4000] <- NA; seen <- integer(5000); n <- 0L
tryCatch(for (i in seq_along(y)) { seen[i] <- i; if (y[i] > 3) n <- n + 1L }, error = conditionMessage)
c(i, n, sum(seen))
counts <- rep(NA_integer_, 200); for (i in 1:200) counts[i] <- if (i < 150) i else i / 2; c(typeof(counts), sum(counts))
flags <- logical(300); for (i in 1:300) flags[i] <- i %% 3L == 0L | !(i < 290 && x[i] > 0); sum(flags)

m <- matrix(0, 40, 30); d <- data.frame(w = 40:1)
for (i in 1:nrow(m)) for (j in seq_len(ncol(m))) { if (j == 5) next; if (j > i) break; m[i, j] <- d$w[i] * j - -i }
c(sum(m), i, j)
tryCatch(for (i in 1:100) m[i, 1] <- 1, error = conditionMessage); c(i, sum(m))
falling <- 0; for (i in 1:60) for (j in i:50) falling <- falling + j; falling
empty <- 0; for (i in 1:60) for (j in seq_len(50 - i %% 51)) empty <- empty + j; empty

shift <- 1; moved <- function(v, by = 2) if (v > 100) v - shift else v * by
acc <- 0; for (i in 1:400) { shift <- shift + 0.5; acc <- acc + moved(x[i] * 3) }; acc
collatz <- function(n) { k <- 0; while (n != 1) { n <- if (n %% 2 == 0) n / 2 else 3 * n + 1; k <- k + 1 }; k }
collatz(27); collatz(97)
k <- 0; repeat { k <- k + 1; if (k^2 > 1e6) break }; k
root <- 0; suppressWarnings(for (i in 1:100) root <- sqrt(90 - x[i] * 7)); root
named <- setNames(x[1:50], paste0("n", 1:50)); for (i in 1:50) last <- named[i] + 1; last
local({ for (i in 1:100) if (i > 60) x[i] <- 0; sum(x[1:100]) }); sum(x[1:100])

# An element that is read twice is read again once its subscript or its vector has changed.
z <- x[1:200]; j <- 1; sums <- 0; whole <- 0L
for (i in 1:199) {
  before <- z[j]^2 + z[j]
  z[j] <- before / 100 - z[j]^2 / 200
  j <- j + 1
  kept <- z[j]
  sums <- sums + before * z[j] - z[i]^2 + (if (i > 90) z[j]^2 else z[j]) - kept * z[j]^2
  whole <- whole + i * i - 2L * i
}
str(list(sums, whole, sum(z)))
