# The urban share of a country's population against its GNP per head. Does a line fit, and which transformation makes
# linear regression apply? The sheet gives only a picture, so 120 countries of that shape are simulated.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
set.seed(1995)
gnp <- exp(runif(120, log(100), log(40000)))
urban <- pmin(pmax(-38 + 11.5 * log(gnp) + rnorm(120, sd = 8), 2), 100)
fits <- list(line = lm(urban ~ gnp), log = lm(urban ~ log(gnp)), cubic.in.log = lm(urban ~ poly(log(gnp), 3)))

heading("Three models of the simulated data")
scores <- t(sapply(fits, function(fit) c(R2 = summary(fit)$r.squared, sigma = sigma(fit), AIC = AIC(fit))))
print(round(scores, 2))
print(round(coef(fits$log), 2))
bend <- anova(fits$log, fits$cubic.in.log)[2, "Pr(>F)"]

par(mfrow = c(2, 2))
plot(gnp, urban, pch = 20, xlab = "GNP per head", ylab = "Urban share (%)", main = "A line")
abline(fits$line, col = "firebrick", lwd = 2)
plot(log(gnp), urban, pch = 20, xlab = "log GNP per head", ylab = "Urban share (%)", main = "A line in the logarithm")
abline(fits$log, col = "navy", lwd = 2)
for (fit in fits[1:2]) {
  plot(fitted(fit), residuals(fit), pch = 20, xlab = "Fitted", ylab = "Residual")
  lines(lowess(fitted(fit), residuals(fit)), lwd = 2)
}

conclude(
  "a line can be fitted, but its residuals form an arch and R2 is ", round(scores["line", "R2"], 2), ". In the ",
  "logarithm of GNP, R2 is ", round(scores["log", "R2"], 2), ", and each doubling adds ",
  round(coef(fits$log)[2] * log(2), 1), " points. A cubic in the logarithm tests for any bend that remains: p = ",
  round(bend, 2), "."
)
