library(boot)
library(ISLR)
sapply(1:2, function(degree) cv.glm(Auto[1:120, ], glm(mpg ~ poly(horsepower, degree), data = Auto[1:120, ]))$delta)
set.seed(17)
sapply(1:3, function(degree) cv.glm(Auto, glm(mpg ~ poly(horsepower, degree), data = Auto), K = 10)$delta)
cv.glm(Auto, glm(mpg ~ splines::ns(horsepower, 3), data = Auto), K = 4)$delta
manual <- glm(am ~ hp + disp, binomial, mtcars)
cv.glm(mtcars, manual, function(y, p) mean(abs(y - p) > 0.5))$delta
cv.glm(mtcars, manual, K = 4)$delta
lapply(glm.diag(manual), head, 2)
slopes <- boot(Auto, function(data, rows) coef(lm(mpg ~ horsepower, data = data, subset = rows)), R = 100)
slopes
ratio <- boot(city, function(d, w) sum(d$x * w) / sum(d$u * w), R = 499, stype = "w")
boot.ci(ratio, conf = c(0.8, 0.9), type = c("norm", "basic", "perc", "bca"))
average <- boot(mtcars$mpg, function(x, i) c(mean(x[i]), var(x[i]) / 32), R = 499, strata = mtcars$am)
average
boot.ci(average)
boot.ci(average, type = c("norm", "stud"), h = log, hdot = function(t) 1 / t, hinv = exp)
for (unit in 10^(-2:4)) print(boot.ci(average, type = "perc", t0 = 3 * unit, t = (average$t[, 1] - 19) * unit))
balanced <- boot(1:5, function(x, f) sum(x * f), R = 3, stype = "f", sim = "balanced")
boot.array(balanced)
boot(precip, median, R = 50, sim = "parametric", ran.gen = function(x, rate) rexp(length(x), rate), mle = 1 / 35)
c(corr(as.matrix(cars)), inv.logit(logit(0.3)))
pdf(NULL)
plot(slopes, index = 2)
