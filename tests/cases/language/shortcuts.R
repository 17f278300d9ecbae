# The quick paths for cells, components, extremes and exclusions give what the general ones do.
cube <- array(0L, 2:4)
for (i in 1:2) for (j in 1:3) for (k in 1:4) cube[i, j, k] <- i + 2L * j * k
c(cube[2, 3, 4], cube[1, 2, 3], sum(cube))
dimnames(cube) <- list(NULL, NULL, letters[1:4])
cube[1, 1, 2]
tryCatch(cube[1, 4, 1], error = conditionMessage)

state <- list(total = 0, inner = list(counts = integer(3)), label = "a")
before <- state
for (i in 1:30) {
  state$total <- state$total + i
  state$inner$counts[i %% 3 + 1] <- i
}
state$label <- 2
state$inner$counts[2] <- 0.5
str(state)
str(before)

most <- 0L; least <- 10; roots <- 0
for (i in 1:100) {
  most <- max(most, i %% 7L)
  least <- min(least, 50 / i)
  roots <- roots + sqrt(i) + log(i)
}
str(list(most, least, roots, max(TRUE, FALSE), min(2L, 3), abs(-2L), max(NaN, 1), max(NA_real_, NaN), exp(TRUE)))
values <- c(1:60, NA, 1:9) / 2
for (i in seq_along(values)) least <- min(least, values[i])
least

x <- c(a = 1, b = 2, c = 3)
list(x[-1], x[-2], x[-3], x[-7], x[c(0, -2)], x[-0.5], x[-1.9], numeric()[-1], x[1][-1])
m <- matrix(1:6, 2)
list(m[2L, ], m[, 3L], m[-1, , drop = FALSE], m[1L, 2:3], m[0, 1], m[c(TRUE, NA), 2], m[, -2] * m[, -1] > 4)
same <- m * 2
dim(same) <- 3:2
list(dim(same), dim(m), dim(matrix(0, 2, 3)))

f <- function(value, val2, ..., last = 0) c(value, val2, ...length(), last)
f(val2 = 1, val = 2, 3, la = 4)
f(value = , 5, 6, last = 7)
tryCatch(f(va = 1), error = conditionMessage)
identical(c(NA, "NA"), c("NA", NA))
is.na(toupper(c(NA, "na")))

summaries <- function(v) c(sum(v), mean(v), max(v), min(v), length(v))
for (v in list(c(2, -1, 0.5), c(1, NA), c(NaN, 1), 1:3, -0, c(a = 1, b = 4))) print(summaries(v))
for (i in 1:30) total <- suppressWarnings(max(numeric()))
total
mean.numeric <- function(x, ...) "mine"
for (i in 1:30) average <- mean(values)
c(average, mean(values + 1))
list(1:4 < 2.5, c(1L, NA) == 1, c(TRUE, FALSE) >= 1, 1:2 > 3e9, which(rep(c(FALSE, TRUE), c(70, 2))), m[, c(1, 2, 2, 3)])
