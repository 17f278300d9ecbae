# Every link and variance, offsets, grouped trials, and a family whose functions the user wrote.
show <- function(fit) print(c(coef(fit), deviance = deviance(fit), aic = fit$aic, iterations = fit$iter), digits = 6)
for (link in c("logit", "probit", "cauchit", "cloglog")) show(glm(vs ~ mpg, binomial(link), mtcars))
for (link in c("log", "sqrt", "identity")) show(glm(breaks ~ tension, poisson(link), warpbreaks))
show(glm(Volume ~ Girth, Gamma, trees))
show(glm(Volume ~ log(Girth), inverse.gaussian("log"), trees))
show(glm(Volume ~ Girth, gaussian("log"), trees, weights = 1 / Height))
show(glm(Volume ~ Girth, quasi(power(1/3), "mu^2"), trees))
summary(glm(carb ~ wt + offset(log(hp)), poisson, mtcars))
summary(glm(cbind(ncases, ncontrols) ~ unclass(agegp), quasibinomial, esoph))
glm(carb ~ 0, poisson, mtcars)
own <- poisson()
own$variance <- function(mu) mu^1.5
show(glm(breaks ~ wool, own, warpbreaks))
glm.fit(cbind(1, mtcars$wt), mtcars$am, family = binomial())$coefficients
tryCatch(glm(mpg ~ wt, binomial, mtcars), error = conditionMessage)
tryCatch(glm(c(0, 0, 1, 1) ~ I(1:4), binomial), warning = conditionMessage)
