# The nine quantiles, and covariances by each method and each treatment of missing values.
x <- c(3, 1, 4, 1, 5, 9, 2, 6)
sapply(1:9, function(type) quantile(x, c(0, 0.1, 0.25, 0.5625, 0.9, 1), type = type))
list(median(1:4), median(c(5L, 1L, 2L)), median(c(1, NA)), sd(1), mad(x, low = TRUE))
air <- airquality[1:3]
cor(air)
cor(air, use = "pairwise")
cor(air, use = "complete", method = "spearman")
cov(cars, method = "kendall")
cor(mtcars[1:3], mtcars$wt, method = "kendall")
cov.wt(cars, wt = cars$speed, cor = TRUE)[c("cov", "center", "cor")]
# Property: large inputs, which take other routes, agree with the definitions.
set.seed(2)
wide <- matrix(rnorm(600 * 8, 1e6), 600)
all.equal(cor(wide), outer(1:8, 1:8, Vectorize(function(i, j) cor(wide[, i], wide[, j]))))
a <- round(rnorm(80), 1); b <- round(a + rnorm(80))
all.equal(cov(a, b, method = "kendall"), sum(sign(outer(a, a, "-")) * sign(outer(b, b, "-"))))
quantile(cars, na.rm = TRUE)
weighted.mean(cars[1], cars[2])
