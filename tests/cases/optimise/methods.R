# Each optimiser takes R's path: the same estimates after the same number of evaluations.
banana <- function(p) 100 * (p[2] - p[1]^2)^2 + (1 - p[1])^2
slope <- function(p) c(-400 * p[1] * (p[2] - p[1]^2) - 2 * (1 - p[1]), 200 * (p[2] - p[1]^2))
brief <- function(fit) cat(signif(fit$par, 6), fit$counts, fit$convergence, "\n")
start <- c(-1.2, 1)
brief(optim(start, banana))
for (method in c("BFGS", "CG", "L-BFGS-B")) brief(optim(start, banana, slope, method = method))
set.seed(1)
brief(optim(start, banana, method = "SANN", control = list(maxit = 200)))
likelihood <- function(p, y) sum(dnorm(y, p[1], exp(p[2]), log = TRUE))
fit <- optim(c(mean = 10, log_sd = 1), likelihood, y = cars$speed, control = list(fnscale = -1), hessian = TRUE)
signif(sqrt(diag(solve(-fit$hessian))), 5)
signif(unlist(nlm(banana, start)[c("estimate", "code", "iterations")]), 6)
round(nlminb(start, banana, upper = c(0.5, 3))$par, 5)
optimize(sin, c(0, 4), maximum = TRUE)
unlist(uniroot(function(x) x^2 - 2, c(0, 2)))
uniroot(function(x) x^3 - 11, 1:2, extendInt = "upX")$root
integrate(dnorm, -Inf, Inf)
integrate(function(x) 1 / ((x + 1) * sqrt(x)), 0, Inf)
integrate(sqrt, 0, 1)
integrate(function(x) 1 / (x + 1), 0, Inf, stop.on.error = FALSE)
# Property: the integral of a density is its distribution function.
for (df in runif(10, 0.6, 20)) stopifnot(abs(integrate(dchisq, 0, 3, df = df, rel.tol = 1e-9)$value - pchisq(3, df)) < 1e-8)
