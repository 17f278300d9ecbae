# Density estimates, step functions, interpolation and autocorrelation.
density(faithful$eruptions)
sapply(c("nrd", "ucv", "SJ", "SJ-dpi"), function(rule) density(precip, bw = rule)$bw)
sapply(c("epanechnikov", "biweight", "optcosine"), function(kernel) density(precip, kernel = kernel, n = 3, cut = 0)$y)
share <- ecdf(cars$speed)
share
summary(share)
share(c(3, 15, NA))
stepfun(1:3, c(1, 2, 4, 3))
approx(c(1, 3, 3, 7), c(2, 4, 8, 1), n = 4, ties = max)
x <- c(1, 2, 4, 7, 8, 10); y <- c(1, 3, 3.5, 8, 8.1, 12)
sapply(c("fmm", "natural", "hyman", "monoH.FC"), function(method) splinefun(x, y, method)(c(0, 1.5, 7.5, 11)))
spline(1:4, c(1, 4, 2, 1), n = 5, method = "periodic")$y
acf(cars$dist, 4, plot = FALSE)
pacf(cars$dist, 4, plot = FALSE)
filter(1:6, c(0.5, 0.25), method = "recursive")
head(capture.output(filter(presidents, rep(1, 3))), 3)
