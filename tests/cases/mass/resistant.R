library(MASS)
set.seed(1)
fit <- lqs(mpg ~ wt + hp + qsec, mtcars)
fit
fit[c("crit", "sing", "bestone")]
runif(1)
predict(fit, mtcars[1:2, ])
lqs(mpg ~ wt, mtcars, method = "lms")
lqs(mpg ~ wt, mtcars, method = "lqs", quantile = 20, adjust = FALSE)
lqs(mpg ~ wt + qsec, mtcars, nsamp = 100, psamp = 5)
coef(ltsreg(Volume ~ Girth, trees))
lmsreg(Volume ~ Girth, trees)
lqs(trees$Girth, trees$Volume)
signif(unlist(lqs(mpg ~ wt, mtcars, method = "S")[c("crit", "scale")]), 4)
set.seed(2)
print(cov.rob(mtcars[c("mpg", "wt", "qsec")], cor = TRUE), digits = 6)
cov.mcd(trees)
cov.mve(hills)
cov.rob(cars, method = "classical")
cov.trob(cars, cor = TRUE)
cov.trob(trees, wt = rep(1:2, length.out = 31), nu = 3)[c("cov", "center", "iter")]
cov.trob(cars, center = c(15, 40))[1:2]
inherits(try(cov.rob(matrix(rnorm(40000), ncol = 4), method = "mcd", nsamp = 1e10), silent = TRUE), "try-error")
