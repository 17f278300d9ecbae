bowl <- function(p) (p[1] - 3)^2 + 2 * (p[2] + 1)^2 + p[1] * p[2] + cos(7 * p[1])
optim(c(1, 1), bowl, control = list(trace = 1, reltol = 1e-3))$counts
optim(c(1, 1), bowl, method = "CG", control = list(trace = 1, maxit = 5))$counts
set.seed(1)
optim(c(1, 1), bowl, method = "SANN", control = list(trace = 1, maxit = 300, REPORT = 10))$counts
options(digits = 4)
nlm(function(p) sum(cosh(p - c(1, 3))), c(0, 0), print.level = 2, iterlim = 2)$code
nlm(function(p) cosh(p - 1), 0, print.level = 1, gradtol = 0.01)$code
