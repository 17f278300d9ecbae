# Fits by medians.
line(cars)
coef(line(cars$speed, cars$dist, iter = 3))
sapply(5:12, function(n) coef(line(1:n, (1:n)^2)))
fit <- line(mtcars$cyl, mtcars$mpg)
head(fitted(fit)); head(residuals(fit))
medpolish(VADeaths)
medpolish(matrix(c(1, 4, NA, 8, 5, 7, 3, 9, 6), 3), trace.iter = FALSE, na.rm = TRUE)$col

# Tied points share a level, also when they come sorted.
isoreg(c(1, 1, 2, 2, 3), c(1, 3, 2, 6, 3))
