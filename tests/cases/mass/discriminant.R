library(MASS)
fit <- lda(Species ~ ., iris)
fit
names(fit)
predict(fit, iris[c(1, 71, 134), ])
table(predict(fit)$class, iris$Species)
predict(fit, iris[71, ], dimen = 1, prior = c(0.1, 0.6, 0.3))$posterior
lda(iris[, 1:4], iris$Species, prior = c(0.2, 0.3, 0.5))
x <- as.matrix(iris[, 2:3])
odd <- seq(1, 150, 2)
fit <- lda(x, iris$Species, subset = odd, method = "mle")
fit
head(predict(fit)$x, 3)
predict(fit, c(3, 4.9))$class
lda(type ~ ., data = Pima.tr, subset = age > 25)
lda(cyl ~ mpg + wt + factor(am), mtcars)$scaling
lda(formula = am ~ mpg, data = mtcars)$scaling
lda(type ~ ., fgl)$scaling[1:2, ]
update(lda(Species ~ ., iris), . ~ . - Petal.Width)$svd
left_out <- lda(Species ~ ., iris, CV = TRUE)
names(left_out)
left_out$posterior[c(71, 84), ]

fit <- qda(Species ~ Sepal.Length + Sepal.Width, iris)
fit
fit$scaling
fit$ldet
predict(fit, data.frame(Sepal.Length = c(5, 6.2), Sepal.Width = 3))
qda(iris[1:4], iris$Species, CV = TRUE)$posterior[c(71, 84), ]
table(predict(qda(x, iris$Species))$class)

# A row halfway between two groups is classified by the random stream.
halves <- lda(g ~ x, data.frame(x = c(1, 2, 3, 5, 6, 7), g = rep(c("a", "b"), each = 3)))
set.seed(3)
predict(halves, data.frame(x = rep(4, 8)))$class
suppressWarnings(predict(halves, data.frame(x = c(NA, 1)))$class)

said <- function(code) cat(tryCatch(code, condition = conditionMessage), "\n")
said(lda(cbind(x, 1), iris$Species))
said(lda(cbind(x, rowSums(x)), iris$Species))
said(lda(x[1:100, ], iris$Species[1:100]))
said(lda(x, iris$Species, prior = c(0.5, 0.5)))
said(qda(x[c(1:2, 51:100), ], rep(1:2, c(2, 50))))
said(qda(cbind(x, rowSums(x)), iris$Species))
