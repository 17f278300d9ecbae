MASS::gamma.shape(glm(Volume ~ log(Girth), Gamma("log"), trees))
MASS::logtrans(dist ~ speed, data = cars, alpha = c(0, 5, 30), plotit = FALSE)$y
max(abs(MASS::fractions(c(-0.75, 0.5))))
quantreg::lprq(trees$Girth, trees$Volume, h = 3, tau = 0.3, m = 4)
constrOptim(c(0.2, 0.3), function(x) sum((x - c(2, 1))^2), NULL, ui = rbind(c(-1, -1)), ci = -1)

# A matrix with column names serves as data.
set.seed(1)
round(nnet::nnet(mpg ~ wt, scale(mtcars), size = 1, linout = TRUE, decay = 0.1, trace = FALSE)$value, 3)

# An exact fit shows R's rounding, not zeros.
x <- rnorm(100)
suppressWarnings(coef(summary(lm(I(2 * x) ~ x + 0)))[2] > 0)

names(leaps::regsubsets(mpg ~ wt + hp, mtcars))
names(suppressWarnings(glmnet::cv.glmnet(as.matrix(mtcars[-1]), mtcars$mpg, nfolds = 32))$cvm)[1:2]
dim(dist(1:3))
summary(glmnet::glmnet(as.matrix(mtcars[-1]), mtcars$mpg))[1:3, ]
options(digits = 4)
faraway::sumary(lm(dist ~ speed, cars))
