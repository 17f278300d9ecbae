# Where GNU R's quantile, ridge, lasso and network fits are wrong or have no answer. Every line prints TRUE.
suppressMessages({ library(MASS); library(quantreg); library(lars); library(nnet); library(neuralnet) })
holds <- function(name, test) cat(name, isTRUE(try(suppressWarnings(test), silent = TRUE)), "\n")
near <- function(a, b, ...) isTRUE(all.equal(as.vector(a), as.vector(b), ...))
stops <- function(expr, word) tryCatch({ expr; FALSE }, error = function(e) grepl(word, conditionMessage(e), fixed = TRUE))

holds("rq offset", near(coef(rq(Volume ~ Girth + offset(Height), 0.3, trees)), coef(rq(I(Volume - Height) ~ Girth, 0.3, trees))))
holds("rq in tiny units", near(coef(rq(I(Volume / 1e12) ~ Girth, 0.3, trees, method = "fn")) * 1e12, coef(rq(Volume ~ Girth, 0.3, trees)), 1e-6))
holds("rq singular", stops(rq(mpg ~ wt + I(2 * wt), data = mtcars, method = "fn"), "Singular"))
holds("rq vcov", near(sqrt(diag(vcov(fit <- rq(Volume ~ Girth, 0.3, trees)))), summary(fit, se = "nid")$coefficients[, 2]))

design <- cbind(1, cars$speed)
score <- function(slope) {
  ranks <- rq.fit.br(design[, 1, drop = FALSE], cars$dist - slope * cars$speed)$dual - 0.5
  abs(sum(ranks * cars$speed)) / sqrt(0.25 * sum((cars$speed - mean(cars$speed))^2))
}
holds("rank scores with tied rows", {
  ends <- rq.fit.br(design, cars$dist, ci = TRUE, interp = FALSE)
  near(sapply(ends$coefficients[2, 3:2] - 1e-6, score), ends$c.values[2, 3:4])
})

twice <- lm.ridge(Volume ~ Girth + I(Girth + 0), trees)
holds("ridge shares equal columns", near(coef(twice)[2:3], rep(coef(lm(Volume ~ Girth, trees))[2] / 2, 2)))
holds("ridge path predicts", near(predict(lm.ridge(Volume ~ ., trees, lambda = 0:1), trees)[, 1], fitted(lm(Volume ~ ., trees))))

x <- as.matrix(swiss[-1]); y <- swiss$Fertility; path <- lars(x, y)
holds("lars residuals", near(colSums(resid(path)^2), path$RSS))
holds("lars in tiny units", near(coef(lars(x, y / 1e15)) * 1e15, coef(path)))
holds("lars df with a twin", near(lars(cbind(x, x[, 1]), y)$df, path$df))
holds("lars cut short", near(coef(lars(x, y, max.steps = 2), s = 50, mode = "lambda"), coef(path, s = 50, mode = "lambda")))
holds("lars missing value", stops(lars(replace(x, 3, NA), y), "missing values in 'x'"))

set.seed(1)
net <- nnet(scale(x), y / 100, size = 3, linout = TRUE, maxit = 3, trace = FALSE)
holds("nnet hidden units", near(predict(net, scale(x), type = "hidden"), plogis(cbind(1, scale(x)) %*% matrix(net$wts[1:18], 6))))
holds("nnet wrong width", stops(predict(net, x[, 1:2]), "columns"))
later <- nnet(Species ~ Petal.Width, iris[c(51:55, 101:105), ],
              size = 0, skip = TRUE, trace = FALSE) |> suppressWarnings()
holds("nnet empty class", identical(predict(later, iris[c(51, 101), ], type = "class"), c("versicolor", "virginica")))
holds("multinom errors", near(summary(fit <- multinom(vs ~ I(disp * 100), mtcars, trace = FALSE))$standard.errors, {
  cases <- cbind(1, mtcars$disp * 100)
  sqrt(diag(solve(crossprod(cases, cases * drop(fitted(fit) * (1 - fitted(fit)))))))
}, 1e-6))

deep <- neuralnet(am ~ wt, mtcars, hidden = c(2, 2), threshold = 1, exclude = 2)
holds("neuralnet excluded weight", near(predict(deep, mtcars), deep$net.result[[1]]))
holds("neuralnet hidden units", near(cbind(1, predict(deep, mtcars, type = "hidden")) %*% deep$weights[[1]][[3]], fitted(deep)))
