library(lmtest)
# Multiplying all weights by a constant changes no model, so it changes no test.
statistic <- function(scale) bptest(lm(mpg ~ wt, mtcars, weights = scale * hp))$statistic
isTRUE(all.equal(statistic(1), statistic(100)))
# The smaller model is fitted to the rows of the larger one.
ratios <- lrtest(lm(Ozone ~ Wind + Solar.R, airquality), "Solar.R")
isTRUE(all.equal(ratios$LogLik[2], c(logLik(lm(Ozone ~ Wind, na.omit(airquality))))))
# The ellipse lies inside the frame.
pdf(NULL)
rim <- car::dataEllipse(cars$speed, cars$dist, levels = 0.99)
frame <- par("usr")
all(rim[, "x"] > frame[1], rim[, "x"] < frame[2], rim[, "y"] > frame[3], rim[, "y"] < frame[4])
