# Iterative proportional fitting, which agrees with a Poisson regression.
fit <- loglin(UCBAdmissions, list(c("Admit", "Dept"), c("Gender", "Dept")), fit = TRUE, param = TRUE, print = FALSE)
fit[1:4]
fit$fit[, , "A"]
fit$param
loglin(UCBAdmissions, list(1:2, c(1, 3), 2:3))$df
names(loglin(matrix(c(5, 2, 3, 9), 2), list(1, 2), param = TRUE, print = FALSE)$param)
inherits(try(loglin(UCBAdmissions, list("Age")), silent = TRUE), "try-error")

set.seed(1)
agrees <- function() {
  counts <- as.table(array(rpois(24, 8), 2:4))
  scaled <- loglin(counts, list(1:2, 2:3, c(1, 3)), eps = 1e-9, iter = 200, print = FALSE)
  regression <- glm(Freq ~ .^2, poisson, as.data.frame(counts))
  abs(scaled$lrt - deviance(regression)) < 1e-6 && scaled$df == df.residual(regression)
}
all(replicate(10, agrees()))
