# Height is predicted from weight and age, and a ten-foot man of 40 who weighs 200 pounds joins the data. How far does
# he move the fit, and which changes to the objective resist him? The other 30 people are simulated.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(MASS)
set.seed(3)
people <- data.frame(weight = runif(30, 100, 210), age = runif(30, 18, 60))
people$height <- 4.4 + 0.008 * people$weight + rnorm(30, sd = 0.12)
spoiled <- rbind(people, c(200, 40, 10))

# The sheet's idea: each round weights a row by 1 / error^2. Adding the typical squared error keeps a row that happens
# to fit exactly from taking all the weight.
reweighted <- function(data, rounds = 50) {
  data$w <- 1
  for (round in seq_len(rounds)) {
    fit <- lm(height ~ weight + age, data, weights = w)
    data$w <- 1 / (residuals(fit)^2 + (2 * mad(residuals(fit)))^2)
  }
  fit
}

fits <- list(
  "lm, without him" = lm(height ~ weight + age, people),
  "lm" = lm(height ~ weight + age, spoiled),
  "ridge" = lm.ridge(height ~ weight + age, spoiled, lambda = 20),
  "reweighted" = reweighted(spoiled),
  "Huber's loss" = rlm(height ~ weight + age, spoiled)
)
heading("Coefficients, and the error in feet on the ordinary people")
coefficients <- t(sapply(fits, coef))
errors <- apply(people$height - cbind(1, people$weight, people$age) %*% t(coefficients), 2, rmse)
print(round(cbind(coefficients, rmse = errors), 4))
w <- weights(fits$reweighted)
cat("His final weight, relative to the median:", signif(w[31] / median(w), 2), "\n")

colours <- c("black", "firebrick", "darkorange", "navy", "forestgreen")
plot(height ~ weight, spoiled, pch = 20, xlab = "Weight (pounds)", ylab = "Height (feet)", main = "The fits at age 40")
for (at in seq_along(fits)) {
  abline(coefficients[at, 1] + 40 * coefficients[at, 3], coefficients[at, 2], col = colours[at], lty = at, lwd = 2)
}
legend("topleft", names(fits), col = colours, lty = seq_along(fits), lwd = 2, bty = "n")

errors <- round(errors, 2)
conclude(
  "one man raises the error on everyone else from ", errors[1], " to ", errors["lm"], " feet. A ridge penalty tames ",
  "the slope but still squares his error (", errors["ridge"], "). Reweighting (", errors["reweighted"], ") and ",
  "Huber's loss (", errors["Huber's loss"], ") limit his pull, and restore the fit."
)
