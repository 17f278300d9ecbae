# Regularising the output neuron of a network that is too large for its task, a square hump. The data are simulated.
# (a) Train 20 hidden neurons on 200 points, and compute the 200 x 20 matrix H of their outputs.
# (b) Find the output weights by lm, and by ridge regression for five values of lambda.
# (c) Find them by the lasso at its first five critical points, and compare.
# A long nnet fit magnifies rounding errors, so its numbers differ between machines. They are given as messages, and
# only what holds on every machine is printed.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
source(Find(file.exists, file.path(folders, "networks.R")))
library(nnet)
library(MASS)
library(lars)
set.seed(5)
hump <- function(x) as.numeric(abs(x) <= 1)
x <- runif(200, -2, 2)
y <- hump(x) + rnorm(200, sd = 0.1)
grid <- seq(-2, 2, length.out = 200)

heading("(a) The hidden layer")
net <- nnet(x, y, size = 20, linout = TRUE, maxit = 200, trace = FALSE)
network <- as.neuralnetwork(net)
outputs <- CalculateNeuronOutputs(network, x)
H <- outputs$hidden
grid_H <- CalculateNeuronOutputs(network, grid)$hidden
cat("Size of H:", dim(H), "\nIts output neuron reproduces nnet:", agree(outputs$output, fitted(net), 1e-3), "\n")
par(mfrow = c(1, 2), pty = "s")
plot(x, y, pch = 20, col = "grey60", main = "The network")
lines(grid, predict(net, cbind(grid)), col = "navy", lwd = 2)
matplot(grid, grid_H, type = "l", lty = 1, xlab = "x", ylab = "Output", main = "Its hidden neurons")

# Draws a page with two graphs for each row of `weights`, whose first column is the bias. Gives the training errors.
show_weights <- function(weights, titles) {
  par(mfrow = c(nrow(weights), 2), mar = c(2, 3, 1.5, 1), pty = "m")
  for (row in seq_len(nrow(weights))) {
    plot(x, y, pch = 20, cex = 0.5, col = "grey70", main = titles[row], cex.main = 1)
    lines(grid, hump(grid), col = "firebrick")
    lines(grid, cbind(1, grid_H) %*% weights[row, ], col = "navy", lwd = 2)
    plot(weights[row, -1], type = "h", lwd = 2, col = "navy", main = "Weight of each neuron", cex.main = 1)
    abline(h = 0, col = "grey70")
  }
  errors <- apply(y - cbind(1, H) %*% t(weights), 2, rmse)
  message(paste0(titles, ": RMSE ", round(errors, 3), collapse = "\n"))
  errors
}

heading("(b) Least squares and ridge")
plain <- coef(lm(y ~ H))
plain[is.na(plain)] <- 0 # Neurons that others duplicate.
lambdas <- 10^seq(-4, 4, by = 2)
ridge <- coef(lm.ridge(y ~ H, lambda = lambdas))
errors <- show_weights(rbind(plain, ridge), c("lm", paste("lambda", lambdas)))
sizes <- abs(ridge[, -1]) * rep(apply(H, 2, sd), each = 5)
message("Rank correlation of the weights' sizes with those at the first lambda: ",
  toString(round(cor(t(sizes), method = "spearman")[1, ], 2))
)
ridge_facts <- c(
  "the error rises with lambda" = !is.unsorted(errors[-1]),
  "the least lambda keeps the hump (RMSE below 0.2)" = errors[[2]] < 0.2,
  "the greatest destroys it (RMSE above 0.4)" = errors[[6]] > 0.4,
  "no weight is ever zero" = all(ridge != 0),
  "the ranking of the weights changes with lambda" = any(order(sizes[1, ]) != order(sizes[5, ]))
)
print(cbind(holds = ridge_facts))

heading("(c) The lasso")
path <- lars(H, y, type = "lasso")
steps <- 2:6 # Step 1 is the empty model.
slopes <- coef.lars(path, s = steps, mode = "step")
biases <- predict.lars(path, matrix(0, 1, 20), s = steps, mode = "step")$fit
errors <- show_weights(cbind(biases, slopes), paste("Point", 1:5))
lasso_facts <- c(
  "the error falls from point to point" = !is.unsorted(rev(errors)),
  "point k uses at most k neurons" = all(rowSums(slopes != 0) <= 1:5)
)
print(cbind(holds = lasso_facts))

stopifnot(ridge_facts, lasso_facts)
conclude(
  "ridge shrinks all twenty weights and removes none, and which of them are large depends on lambda. The lasso ",
  "brings in one neuron at a time and leaves the other weights at exactly zero. To prune, stop on its path where ",
  "the error is low enough and delete the neurons of weight zero, as 6-pruning.R does."
)
