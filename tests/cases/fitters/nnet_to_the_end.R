# A small network follows R through a whole fit, chaotic as that is.
library(nnet)
set.seed(1)
summary(nnet(Species ~ ., iris, size = 3, maxit = 200))
nnet(dist ~ speed, cars, size = 5, linout = TRUE)$wts
nnet(factor(am) ~ wt + qsec, mtcars, size = 2, decay = 0.01, skip = TRUE)$wts
nnet(medv / 50 ~ ., MASS::Boston, size = 4, maxit = 150, rang = 0.1)$value
nnet(iris[1:4], class.ind(iris$Species), size = 2, decay = 5e-4, maxit = 300, trace = FALSE)$wts
multinom(factor(gear) ~ disp + hp + wt, mtcars, weights = carb)

# Classes whose probabilities nearly tie draw random numbers, even where another one wins.
invisible(predict(multinom(Species ~ ., iris, trace = FALSE)))
runif(1)
