# The step of exercise 15 again, now only as long as it takes for an inactive predictor to become as correlated with
# the residuals as the active one. Find that length, the new coefficients, correlations and active set, and say what
# the next step will do.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(lars)
X <- cbind(x1 = c(4.5, 5.2, 5.7, 4.6, 5.0), x2 = c(2.3, 3.4, 4.4, 3.6, 3.3), x3 = c(1.3, 1.4, 1.5, 1.0, 1.4))
y <- c(0.3, 0.2, 0.4, 0.2, 0.2)
beta <- c(intercept = -0.1, x1 = 0, x2 = 0.05, x3 = 0.2)
predictions <- function(beta) drop(cbind(1, X) %*% beta)
correlations <- function(beta) drop(crossprod(X, y - predictions(beta)))
strongest <- function(C) names(C)[abs(C) > max(abs(C)) - 1e-10]

# A step of length alpha changes each correlation to C - alpha * fall, where fall = X' X[, active] gamma. The active
# ones have size top * (1 - alpha). Setting the two equal, with either sign, gives the candidates for alpha.
lar_step <- function(beta) {
  C <- correlations(beta)
  active <- strongest(C)
  top <- max(abs(C))
  gamma <- qr.coef(qr(X[, active, drop = FALSE]), y - predictions(beta))
  fall <- drop(crossprod(X, X[, active, drop = FALSE] %*% gamma))
  candidates <- rbind(plus = (top - C) / (top - fall), minus = (top + C) / (top + fall))
  candidates <- candidates[, !names(C) %in% active, drop = FALSE]
  alpha <- min(candidates[candidates > 0], 1)
  beta[active] <- beta[active] + alpha * gamma
  cat("Candidates:\n")
  print(round(candidates, 6))
  cat("alpha:", alpha, "\nCoefficients:", round(beta, 6), "\nCorrelations:", round(correlations(beta), 6), "\n")
  cat("Active:", strongest(correlations(beta)), "\n")
  list(alpha = alpha, beta = beta, active = strongest(correlations(beta)))
}

heading("This step")
first <- lar_step(beta)
heading("The next step")
second <- lar_step(first$beta)

path <- lars(X, y - predictions(beta), type = "lar", intercept = FALSE, normalize = FALSE)
cat("\nlars takes the same steps:", agree(coef(path)[2:3, ], rbind(first$beta - beta, second$beta - beta)[, -1]), "\n")

alpha <- seq(0, 1, length.out = 201)
sizes <- sapply(alpha / first$alpha, function(share) abs(correlations(beta + share * (first$beta - beta))))
matplot(alpha, t(sizes), type = "l", lty = 1, lwd = 2, col = 2:4, xlab = expression(alpha), ylab = "|Correlation|")
abline(v = first$alpha, lty = 2)
legend("top", colnames(X), lwd = 2, col = 2:4, bty = "n")

conclude(
  "the step stops at alpha = ", round(first$alpha, 4), ", where ", paste(first$active, collapse = " and "),
  " are equally correlated. That leaves one inactive predictor, ", setdiff(second$active, first$active),
  ", so it alone decides the next alpha, ", round(second$alpha, 4), ". After it none is left to catch up, and the ",
  "last step has length 1 and ends at least squares."
)
