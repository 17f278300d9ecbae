# Least squares, ridge and the lasso on 20 uniform inputs, of which few matter. All data are simulated.
# (a) With y = x1 plus noise, how do lm's coefficients and predictions vary at noise levels 0, 0.1, 1 and 10?
# (b) The same for ridge regression with lambda = 10 and 10^6.
# (c) With five inputs that matter, up to what noise does the lasso pick those five first in 95% of runs?
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(MASS)
library(lars)
set.seed(4)
n <- 100
inputs <- function() matrix(runif(n * 20), n, dimnames = list(NULL, paste0("x", 1:20)))
x <- inputs()
sigmas <- c(0, 0.1, 1, 10)
responses <- lapply(sigmas, function(sigma) replicate(50, x[, 1] + rnorm(n, sd = sigma)))

# Fits 50 responses at each noise level, and draws the coefficients and the predictions along x1.
experiment <- function(title, fitter) {
  heading(title)
  par(mfcol = c(2, 4), oma = c(0, 0, 2, 0), mar = c(4, 4, 2, 1))
  table <- t(mapply(function(sigma, ys) {
    b <- apply(ys, 2, fitter)
    matplot(b[-1, ], pch = 20, col = "navy", xlab = "Input", ylab = "Coefficient", main = paste("sigma =", sigma),
      ylim = range(0, 1, b[-1, ])
    )
    ends <- rbind(b[1, ], b[1, ] + b[2, ])
    matplot(0:1, ends, type = "l", lty = 1, col = "grey50", xlab = "x1", ylab = "Prediction", ylim = range(0, 1, ends))
    abline(0, 1, col = "firebrick", lwd = 2)
    c(sigma = sigma, mean.b1 = mean(b[2, ]), sd.b1 = sd(b[2, ]), rms.others = rmse(b[-(1:2), ]))
  }, sigmas, responses))
  mtext(title, outer = TRUE, font = 2)
  print(round(table, 3))
  invisible(round(table, 2))
}

plain <- experiment("(a) lm", function(y) coef(lm(y ~ x)))
mild <- experiment("(b) Ridge, lambda = 10", function(y) coef(lm.ridge(y ~ x, lambda = 10)))
harsh <- experiment("(b) Ridge, lambda = 1e6", function(y) coef(lm.ridge(y ~ x, lambda = 1e6)))

heading("(c) Share of 200 runs in which the lasso's first five inputs are x1 to x5")
truth <- c(5, -4, 3, -2, 1)
levels <- c(0.2, 0.3, 0.4, 0.5, 0.7, 1)
finds_five <- function(x, y) {
  path <- coef(lars(x, y, type = "lasso", max.steps = 8)) != 0
  all(path[which(rowSums(path) == 5)[1], 1:5])
}
found <- replicate(200, {
  x <- inputs()
  noise <- rnorm(n)
  sapply(levels, function(sigma) finds_five(x, drop(x[, 1:5] %*% truth) + sigma * noise))
})
shares <- setNames(rowMeans(found), levels)
print(shares)
par(mfrow = c(1, 1), oma = rep(0, 4))
plot(levels, shares, type = "b", pch = 19, xlab = expression(sigma), ylab = "Share of runs", main = "Lasso finds all 5")
abline(h = 0.95, lty = 2)
limit <- max(levels[shares >= 0.95])

conclude(
  "least squares is unbiased, but its scatter grows in step with the noise: the coefficient of x1 has standard ",
  "deviation ", plain[3, "sd.b1"], " at sigma = 1 and ", plain[4, "sd.b1"], " at sigma = 10. Ridge with lambda = 10 ",
  "lowers that to ", mild[4, "sd.b1"], " at the price of bias: without noise it finds ", mild[1, "mean.b1"],
  " for 1. With lambda = 1e6 it finds ", harsh[1, "mean.b1"], " and predicts the mean. With 100 rows and a smallest ",
  "coefficient of 1, the lasso meets the 95% mark up to about sigma = ", limit, "."
)
