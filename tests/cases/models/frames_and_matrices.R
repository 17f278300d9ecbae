# The pieces from which scripts build their own fitters, and the fitters that take a matrix.
own_fitter <- function(formula, data, subset, weights) {
  call <- match.call()
  call[[1]] <- quote(model.frame)
  frame <- eval(call, parent.frame())
  lm.wfit(model.matrix(terms(frame), frame), model.response(frame), model.weights(frame))$coefficients
}
own_fitter(mpg ~ log(wt) + factor(am), mtcars, cyl > 4, hp)
attributes(terms(y ~ a * s(b) + offset(w), specials = "s"))[c("offset", "factors", "order")]
formula(drop.terms(terms(y ~ a + b + c), 2, keep.response = TRUE))
update(y ~ x + offset(w) - 1, sqrt(.) ~ . + (u | v))
f <- gl(4, 1)
contrasts(f) <- c(1, 1, -1, -1)
round(contrasts(f), 4)
model.matrix(~ a * b, expand.grid(a = gl(2, 1), b = gl(3, 1)), contrasts.arg = list(a = "contr.sum", b = contr.helmert))
head(round(polym(trees$Girth, trees$Height, degree = 2), 4), 2)
head(as.matrix(model.frame(dist ~ speed, cars)), 2)
fit <- lm(mpg ~ wt + factor(cyl), mtcars, weights = qsec)
predict(fit, mtcars[c(1, 5), ], type = "terms", se.fit = TRUE)
head(residuals(fit, "partial"), 2)
summary(influence.measures(fit))
alias(lm(mpg ~ wt + hp + I(wt / 3 - hp), mtcars))
.lm.fit(cbind(1, 1:4, 2:5), c(1, 3, 2, 7))[c("coefficients", "rank", "pivoted")]
ls.print(lsfit(trees[1:2], trees$Volume))
