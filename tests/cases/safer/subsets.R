library(leaps)
agrees <- function(search, id) {
  beta <- coef(search, id)
  fit <- lm(reformulate(names(beta)[-1], "mpg"), mtcars)
  isTRUE(all.equal(c(beta, summary(search)$rss[id]), c(coef(fit), deviance(fit)))) &&
    isTRUE(all.equal(predict(search, mtcars, id = id), fitted(fit)))
}
# A dependent column does not shift the names of the others.
invisible(capture.output(dependent <- suppressWarnings(regsubsets(mpg ~ wt + I(2 * wt) + hp + qsec, mtcars))))
all(sapply(1:3, agrees, search = dependent))
# Sequential replacement starts from the forward step, so it never does worse than that step.
replaced <- regsubsets(mpg ~ ., mtcars, method = "seqrep")
all(diff(summary(replaced)$rss) < 0) && all(sapply(1:8, agrees, search = replaced))
# cv.glm refuses data that the fit did not use in full.
tryCatch(boot::cv.glm(airquality, glm(Ozone ~ Wind, data = airquality)), error = function(e) "stops")
