library(MASS)
ginv(cbind(1:3, 2 * 1:3))
ginv(matrix(c(2, 1, 0, 1, 3, 1), 2))
Null(cbind(1, 1:4))
fractions(c(a = 0.5, b = pi, c = -1 / 3))
fractions(solve(diag(2) + 1)) * 2
as.character(fractions(0.75))
fractions(1:4 / 6)[2:3]
contr.sdif(c("low", "mid", "high"))
coef(lm(breaks ~ tension, warpbreaks, contrasts = list(tension = "contr.sdif")))
fit <- lm(dist ~ speed, cars)
stdres(fit)[1:3]
studres(fit)[1:3]
boxcox(fit, lambda = -1:2 / 2, plotit = FALSE)
profile <- boxcox(Volume ~ Height + Girth, data = trees)
profile$x[which.max(profile$y)]
par("usr")
str(kde2d(cars$speed, cars$dist, n = c(3, 4)))
bandwidth.nrd(precip)
eqscplot(cars$speed, cars$dist)
par("usr")
truehist(precip)
par("usr")
parcoord(iris[1:4])
par("usr")
plot(lda(Species ~ ., iris))
par("usr")
ldahist(iris$Petal.Length, iris$Species, sep = FALSE)
par("usr")
