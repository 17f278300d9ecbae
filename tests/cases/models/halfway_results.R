# Balanced designs give results that lie halfway between two printed numbers. They round as in R.
set.seed(4)
design <- expand.grid(heat = c(-1, 1), time = c(-1, 1), batch = 1:4)
for (trial in 1:12) {
  design$yield <- round(rnorm(16, 40, 6), 1)
  fit <- lm(yield ~ heat * time, design[1:8, ])
  cat(sprintf("%.3f", c(coef(fit), anova(fit)$"Sum Sq")), sprintf("%.1f", residuals(fit)), "\n")
  cat(sprintf("%.4f", coef(lm(yield ~ heat * time + factor(batch), design))), "\n")
}
