# The starred exercise: an add-on for nnet that removes needless hidden neurons with the lasso, tried on a hump, a
# saw-tooth, a staircase and two harder functions. The data are simulated.
# A long nnet fit magnifies rounding errors, so its numbers differ between machines. They are given as messages, and
# only what holds on every machine is printed.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
source(Find(file.exists, file.path(folders, "networks.R")))
library(nnet)
library(lars)

# The lasso on the hidden layer's outputs proposes sets of neurons. This takes the smallest set whose squared error,
# with its output weights fitted again, is within `slack` of the whole network's, and trains those neurons a little.
prune.nnet <- function(net, x, y, slack = 0.25, maxit = 50) {
  network <- as.neuralnetwork(net)
  H <- CalculateNeuronOutputs(network, x)$hidden
  sets <- unique(rbind(coef(lars(H, y, type = "lasso")) != 0, TRUE))
  sets <- sets[rowSums(sets) > 0, , drop = FALSE]
  for (set in order(rowSums(sets))) {
    kept <- sets[set, ]
    output <- lm.fit(cbind(1, H[, kept]), y)
    if (sum(output$residuals^2) <= (1 + slack) * sum(residuals(net)^2)) break
  }
  start <- c(network$hidden$weights[, kept], replace(output$coefficients, is.na(output$coefficients), 0))
  nnet(x, y, size = sum(kept), Wts = start, linout = TRUE, maxit = maxit, decay = net$decay, trace = FALSE)
}

targets <- list(
  "Square hump" = function(x) as.numeric(abs(x) <= 1),
  "Saw-tooth" = function(x) (x / 1.5) %% 1,
  "Staircase" = function(x) floor(x) / 3,
  "Damped wave" = function(x) exp(-abs(x) / 2) * cos(4 * x),
  "Chirp" = function(x) sin((x + 2)^2 / 2) / 2
)
set.seed(6)
x <- runif(200, -2, 2)
grid <- seq(min(x), max(x), length.out = 400)
par(mfrow = c(2, 3), mar = c(4, 4, 2, 1))
results <- t(sapply(names(targets), function(name) {
  target <- targets[[name]]
  y <- target(x) + rnorm(200, sd = 0.1)
  full <- nnet(x, y, size = 20, linout = TRUE, rang = 3, decay = 1e-4, maxit = 200, trace = FALSE)
  pruned <- prune.nnet(full, x, y)
  curves <- cbind(target(grid), predict(full, cbind(grid)), predict(pruned, cbind(grid)))
  plot(x, y, pch = 20, cex = 0.5, col = "grey70", main = paste0(name, ": ", pruned$n[2], " of 20"))
  matlines(grid, curves, lty = c(1, 2, 1), lwd = c(1, 2, 2), col = c("firebrick", "darkorange", "navy"))
  c(neurons = pruned$n[2], full = rmse(curves[, 2] - curves[, 1]), pruned = rmse(curves[, 3] - curves[, 1]))
}))
plot.new()
legend("center", c("Target", "20 neurons", "Pruned"), lty = c(1, 2, 1), lwd = c(1, 2, 2), bty = "n",
  col = c("firebrick", "darkorange", "navy")
)
message("Neurons kept, and RMSE against the target:\n", paste(capture.output(round(results, 3)), collapse = "\n"))

facts <- cbind(smaller = results[, "neurons"] < 20, as.accurate = results[, "pruned"] < results[, "full"] + 0.05)
print(facts)
stopifnot(facts)
conclude("on all five functions the lasso removes neurons, and adds less than 0.05 to the RMSE against the target.")
