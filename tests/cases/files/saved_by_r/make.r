# Run with GNU R in this folder.
rising <- 1:20
falling <- 5:-3
doubles <- as.numeric(2:6)
spelt <- as.character(c(1.5, 1e5))
sorted <- sort(c(3, 1, 2))
latin1 <- iconv("caf\u00e9", "UTF-8", "latin1")
compiled <- compiler::cmpfun(function(n) {
  square <- function(x, power = 2) x^power
  total <- 0
  for (i in seq_len(n)) if (i > 1) total <- total + square(i)
  total
})
primitive <- sum
linear <- lm(dist ~ poly(speed, 2), cars)
logistic <- glm(am ~ wt, binomial, mtcars)
save(list = ls(), file = "version2.RData", version = 2)
save(list = ls(), file = "bzip2.RData", compress = "bzip2")
save(list = ls(), file = "xz.RData", compress = "xz")
save(list = ls(), file = "ascii.RData", ascii = TRUE, compress = TRUE)
