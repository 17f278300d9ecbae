# Fit linear quantile regressions for five quantiles on four fifths of the competition data (8,000 rows). On the rest,
# compare their RMSE, their mean prediction, and their predictions for five rows.
# Optional argument: the path of a CSV file with the response in its last column.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(quantreg)
data <- competition_data()
set.seed(1)
in_training <- sample(nrow(data), round(0.8 * nrow(data)))
validation <- data[-in_training, ]
taus <- c(0.1, 0.25, 0.5, 0.75, 0.9)
predictions <- predict(rq(y ~ ., tau = taus, data = data[in_training, ]), validation)

heading("On ", nrow(validation), " validation rows")
scores <- data.frame(
  tau = taus,
  rmse = apply(validation$y - predictions, 2, rmse),
  mean.prediction = colMeans(predictions),
  share.below = colMeans(validation$y < predictions)
)
print(round(scores, 3), row.names = FALSE)
squares <- rmse(validation$y - predict(lm(y ~ ., data[in_training, ]), validation))
cat("Mean response:", round(mean(validation$y), 3), "\nRMSE of least squares:", round(squares, 3), "\n")

heading("Five rows")
five <- sample(nrow(validation), 5)
print(round(cbind(predictions[five, ], y = validation$y[five]), 2))
worst_share <- max(abs(scores$share.below - taus))
crossing <- sum(apply(predictions, 1, is.unsorted))

par(mfrow = c(2, 2))
plot(rmse ~ tau, scores, type = "b", pch = 19, ylim = range(scores$rmse, squares), main = "RMSE (dashed: lm)")
abline(h = squares, lty = 2)
plot(mean.prediction ~ tau, scores, type = "b", pch = 19, main = "Mean (dashed: of y)")
abline(h = mean(validation$y), lty = 2)
matplot(taus, t(predictions[five, ]), type = "b", pch = 19, lty = 1, xlab = "tau", ylab = "Prediction")
title("Five rows")

conclude(
  "RMSE rewards predicting the mean, so it is least for tau = ", taus[which.min(scores$rmse)], " (",
  round(min(scores$rmse), 2), "; least squares has ", round(squares, 2), ") and says little about the outer ",
  "quantiles. They do their own job: the share of responses below each is within ", round(worst_share, 3),
  " of its tau. The five predictions are out of order in ", crossing, " rows, and their spread shows how uncertain ",
  "each row is."
)
