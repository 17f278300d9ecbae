# Tests and fits print what their data were called, and each of these functions has its own name for them.
x <- c(1, 3, 2, 7, 5, 4, 9, 6)
k <- gl(2, 4)
d <- data.frame(x, k, z = c(2, 1, 4, 3, 8, 5, 7, 13))
tapply(x, k, shapiro.test)[[1]]
by(x, k, t.test)[[1]]$data.name
apply(matrix(x, 4), 2, shapiro.test)[[1]]$data.name
Map(cor.test, list(x), list(x^2))[[1]]$data.name
aggregate(x ~ k, d, function(v) deparse(substitute(v)))
lapply(list(x ~ z), lm, data = d)
lapply(split(d, k), glm, formula = x ~ z, family = "poisson")[[1]]$call
by(d, k, lm, formula = x ~ z)[[2]]
