# Bad input to a fitter is refused by name, and constants in a formula are not taken for missing predictors.
refusal <- function(code) cat(tryCatch({ code; "accepted" }, error = conditionMessage), "\n")
refusal(lm(mpg ~ log(am), mtcars))
refusal(glm(am ~ factor(vs), binomial, mtcars, subset = vs == 1))
refusal(lm(Species ~ Petal.Width, iris))
refusal(lm(dist ~ speed, cars, wieghts = 1:50))
refusal(predict(lm(dist ~ speed, cars), data.frame(speed = 9), interval = "confidence", level = 95))
height <- trees$Height
degree <- 2
limits <- c(0, 12, 15, 30)
fit <- lm(Volume ~ poly(Girth, degree) + cut(Girth, limits), trees)
refusal(predict(fit, data.frame(Girth = 13)))
refusal(predict(fit, data = trees))
mixed <- lm(Volume ~ I(Girth * height), trees)
refusal(predict(mixed, trees))
refusal(predict(mixed, trees[31:1, ]))
