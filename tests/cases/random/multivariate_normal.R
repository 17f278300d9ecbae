# Draws and densities of MASS and mvtnorm.
sigma <- matrix(c(2, 0.5, 1, 0.5, 3, 2, 1, 2, 4), 3)
set.seed(1)
all.equal(cov(MASS::mvrnorm(6, 1:3, sigma, empirical = TRUE)), sigma)
library(mvtnorm)
for (method in c("eigen", "svd", "chol")) print(rmvnorm(2, c(a = 1, b = 2, c = 3), sigma, method = method))
rmvt(2, sigma, df = 4)
dmvnorm(rbind(centre = 1:3, origin = 0), 1:3, sigma)
dmvt(1:3, sigma = sigma, df = 3)
