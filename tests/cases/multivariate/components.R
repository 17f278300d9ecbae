# Principal components, covariances and scaling.
p <- prcomp(USArrests, scale = TRUE)
p; summary(p); head(p$x, 2); predict(p, USArrests[1:2, 4:1]); p$center; p$scale
summary(prcomp(USArrests, rank. = 2, center = FALSE)); prcomp(mtcars[1:5], tol = 0.1)
f <- prcomp(~ Ozone + log(Wind), airquality, na.action = na.exclude)
f$call; f$x[4:6, ]
tryCatch(prcomp(cbind(1:3, 1), scale. = TRUE), error = conditionMessage)
q <- princomp(USArrests, cor = TRUE)
q; summary(q, loadings = TRUE); loadings(q); print(loadings(q), sort = TRUE, cutoff = 0.5, digits = 2)
head(q$scores, 2); predict(q, USArrests[1:2, ]); q$loadings[, 1]
princomp(covmat = cov(cars)); princomp(~ ., data = cars)
cov.wt(cars, wt = cars$speed, cor = TRUE)[-4]; cov.wt(cars, center = FALSE, method = "ML")
mahalanobis(head(cars, 3), colMeans(cars), cov(cars)); mahalanobis(c(1, 2), c(0, 0), diag(2) / 2, inverted = TRUE)
cancor(LifeCycleSavings[2:3], LifeCycleSavings[-(2:3)])
m <- cmdscale(dist(USArrests[1:6, ]), eig = TRUE)
m$points; m$GOF; round(m$eig, 4)
fit <- factanal(mtcars[1:6], 2, scores = "regression")
fit; round(head(fit$scores, 2), 3)
factanal(mtcars[1:3], 1); factanal(covmat = ability.cov, factors = 2, rotation = "none")
print(factanal(~ ., 2, mtcars[1:6], rotation = "promax"), digits = 2, cutoff = 0.3)
round(head(factanal(swiss, 2, scores = "Bartlett")$scores, 2), 3)
varimax(q$loadings[, 1:2]); promax(q$loadings[, 1:2])
