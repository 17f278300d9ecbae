# (a) What share of a sample must be spoiled to carry off its mean, its median, or another quantile?
# (b) Spoil one training response of the prostate data more and more, and follow the test RMSE of least squares and of
#     least absolute deviations.
# Optional argument: the path of prostate.data.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(quantreg)
prostate <- prostate_data()

heading("(a) The fewest of 100 simulated values that must be spoiled")
set.seed(2)
values <- rnorm(100)
breakdown <- function(statistic) {
  is_carried_off <- function(count, to) abs(statistic(replace(values, seq_len(count), to))) > 1e6
  Find(function(count) is_carried_off(count, 1e12) || is_carried_off(count, -1e12), 1:100)
}
taus <- c(0.1, 0.25, 0.5, 0.75, 0.9)
by_quantile <- sapply(taus, function(tau) breakdown(function(x) quantile(x, tau)))
print(c(mean = breakdown(mean), setNames(by_quantile, paste0("q", taus))))

heading("(b) Test RMSE when the first training response is raised")
test_error <- function(fit) rmse(prostate$test$lpsa - predict(fit, prostate$test))
added <- c(0, 10^(0:4))
errors <- t(sapply(added, function(amount) {
  train <- prostate$train
  train$lpsa[1] <- train$lpsa[1] + amount
  c(lm = test_error(lm(lpsa ~ ., train)), rq = test_error(rq(lpsa ~ ., data = train)))
}))
print(data.frame(added, round(errors, 3)), row.names = FALSE)
cat("Test MSE of least squares on the clean", nrow(prostate$train), "rows:", round(errors[1, "lm"]^2, 3), "\n")
matplot(added[-1], errors[-1, ], type = "b", pch = 19, lty = 1, log = "xy", xlab = "Amount added", ylab = "Test RMSE")
legend("topleft", c("Least squares", "Least absolute deviations"), col = 1:2, pch = 19, bty = "n")

conclude(
  "one value in n carries off the mean. The quantile tau needs a share min(tau, 1 - tau), which is greatest, a half, ",
  "for the median. Likewise one response takes the RMSE of least squares from ", round(errors[1, "lm"], 2), " to ",
  round(errors[6, "lm"], 2), ". That of least absolute deviations goes from ", round(errors[1, "rq"], 2), " to ",
  round(errors[6, "rq"], 2), ": once the point is above the fit, it does not matter how far."
)
