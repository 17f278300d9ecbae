# Property: an expression on single numbers, in a loop or a function, is what it is on whole vectors.
set.seed(11)
pools <- list(c(-2.5, 0, 1, 3, 0.25, NA, NaN, Inf), c(-3L, 0L, 2L, 7L, NA, .Machine$integer.max), c(TRUE, FALSE, NA))
random_code <- function(depth) {
  if (depth == 0) return(sample(expression(a, b, 2, 3L), 1)[[1]])
  if (runif(1) < 0.25) return(call(sample(c("-", "!", "abs", "sqrt", "floor", "("), 1), random_code(depth - 1)))
  call(sample(c("+", "-", "*", "/", "%%", "%/%", "<", "==", "&", "|"), 1), random_code(depth - 1), random_code(depth - 1))
}
agrees <- function(code, x, y) {
  f <- as.function(c(alist(a = , b = ), code))
  whole <- rep_len(f(x, y), length(x))
  looped <- vector("list", length(x))
  for (i in seq_along(x)) looped[[i]] <- f(x[i], y[i])
  looped <- unlist(looped)
  typeof(looped) == typeof(whole) && identical(is.na(looped), is.na(whole)) && all(looped == whole, na.rm = TRUE)
}
draw <- function() sample(pools[[sample(3, 1)]], 12, replace = TRUE)
table(suppressWarnings(replicate(300, agrees(random_code(3), draw(), draw()))))

# What the unboxed path cannot do must still happen: laziness, defaults, names, methods and later definitions.
first <- function(a, b = 10) if (a > 0) a else b
for (i in 1:3) cat(first(i, stop("not needed")), first(-i), "")
m <- matrix(1:4, 2, dimnames = list(NULL, c("u", "v")))
for (i in 1:2) print(m[1, i] + 1)
length.pair <- function(x) 2L
p <- structure(list(1, 2, 3), class = "pair")
for (i in 1:length(p)) cat(i, "")
root <- function(x) sqrt(x)
for (i in 1:2) { cat(root(16), ""); sqrt <- function(x) -x }

# Local variables and early returns.
a <- 100
steps <- function(n) { if (n < 2) return(n); a <- steps(n - 1); n <- steps(n - 2); a + n }
c(steps(15), a)
clamp <- function(v) { if (v < 0) { return(0) }; v <- v * 2; if (v > 50) return(invisible(a)); return(v) }
total <- 0; for (i in 1:200) total <- total + clamp(i - 20); total
clamp(99)
twice <- function(v) { w <- v + v; w <- w * a; w }
total <- 0; for (i in 1:200) total <- total + twice(i / 2); total
