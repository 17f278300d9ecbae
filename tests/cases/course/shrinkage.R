suppressMessages(library(glmnet))
library(ISLR)
players <- na.omit(Hitters)
x <- model.matrix(Salary ~ ., players)[, -1]
y <- players$Salary
ridge <- glmnet(x, y, alpha = 0, lambda = 10^seq(10, -2, length = 100))
dim(coef(ridge))
coef(ridge)[, 50]
predict(ridge, s = 50, type = "coefficients")[1:20, ]
set.seed(1)
train <- sample(nrow(x), nrow(x) / 2)
mean((predict(ridge, s = 4, newx = x[-train, ]) - y[-train])^2)
lasso <- cv.glmnet(x[train, ], y[train], nfolds = 5)
lasso
best <- coef(lasso, s = "lambda.min")
best
best[best != 0]
rownames(best)[best@i + 1]
round(best[1:4, , drop = FALSE] * 2, 2)
head(summary(best), 3)$x
predict(lasso, x[1:3, ])
glmnet(x, y, nlambda = 8, weights = players$Years, penalty.factor = c(0, rep(1, 18)), upper.limits = 5)
predict(lasso$glmnet.fit, s = c(100, 30), type = "nonzero")
pdf(NULL)
plot(lasso)
plot(ridge, xvar = "norm", label = TRUE)
coef(glmnet(x, y, lambda = 10^seq(10, -2, length = 100)), s = 9.3)[1:3, ]
