# Rank intervals, the bootstrap, tests between fits and prediction bands for rq.
suppressMessages(library(quantreg))
set.seed(3)
d <- data.frame(a = runif(41), b = rnorm(41), w = runif(41, 1, 2))
d$y <- 1 + d$a - d$b + (1 + d$a) * rnorm(41)
fit <- rq(y ~ a + b, 0.35, d)
rq(y ~ a + b, 0.35, d, ci = TRUE, alpha = 0.2)
rq.fit.br(fit$x, fit$y, 0.35, ci = TRUE, interp = FALSE, tcrit = TRUE)[-2]
summary(fit, iid = FALSE)$coefficients
summary(rq(y ~ a + b, c(0.3, 0.6), d, weights = w))
summary(fit, se = "ker", covariance = TRUE)[c("cov", "Hinv", "J", "scale")]
summary(fit, se = "iid", hs = FALSE)
for (scheme in c("xy", "wxy", "pwy")) print(summary(fit, se = "boot", R = 20, bsmethod = scheme)$coefficients)
boot.rq(fit$x, fit$y, R = 3, mofn = 20)$B
new <- data.frame(a = c(0.2, NA, 0.9), b = 0)
predict(fit, new)
predict(fit, new[-2, ], interval = "confidence", level = 0.8, se = "ker")
predict(fit, new[-2, ], interval = "confidence", type = "percentile", se = "boot", R = 30)
anova(rq(y ~ a, 0.35, d), fit, rq(y ~ 1, 0.35, d))
anova(fit, rq(y ~ b, 0.35, d), test = "rank")
anova(rq(y ~ a + b, 1:3 / 4, d))
anova(rq(y ~ a + b, 0.25, d), rq(y ~ a + b, 0.75, d), joint = FALSE)
logLik(fit)
extractAIC(fit)
bandwidth.rq(c(0.1, 0.5), 100)
# With n * tau a whole number, the fit without the slope has two optima all along the search for its bounds.
for (tau in c(0.25, 0.5, 0.75)) print(summary(rq(y ~ a, tau, d[-1, ]))$coefficients)
