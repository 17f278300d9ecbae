suppressMessages(library(glmnet))
x <- as.matrix(MASS::Boston[seq(1, 506, 4), c("crim", "rm", "age", "lstat")])
value <- MASS::Boston$medv[seq(1, 506, 4)]
folds <- rep(1:4, length.out = nrow(x))
for (measure in c("deviance", "class", "auc", "mse", "mae")) {
  dear <- cv.glmnet(x, value > 22, family = "binomial", type.measure = measure, foldid = folds, nlambda = 8)
  print(dear)
}
predict(dear, x[1:3, ], s = c(0.1, 0.01), type = "response")
predict(dear, x[1:3, ], type = "class")
counts <- cv.glmnet(x, round(value), family = "poisson", offset = log(x[, "rm"]), foldid = folds, nlambda = 10)
counts
predict(counts, x[1:2, ], newoffset = c(1, 2), type = "response")
bands <- cv.glmnet(x, cut(value, c(0, 18, 24, 50)), family = "multinomial", alpha = 0.5, foldid = folds, nlambda = 6,
                   lambda.min.ratio = 0.02)
bands
coef(bands)
predict(bands, x[1:2, ], type = "response")
predict(bands, x[1:2, ], type = "class")
