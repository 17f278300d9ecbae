# Modified Bessel functions, and convolutions.
x <- c(0.001, 0.5, 3, 40, 600)
for (order in c(0, 0.5, 2, -1.3, 25)) print(cbind(I = besselI(x, order), K = besselK(x, order)), digits = 9)
besselI(5000, 1, expon.scaled = TRUE); besselK(5000, 1, expon.scaled = TRUE)
besselI(0, 0:1); besselK(0, 1)

# The Wronskian of the pair is 1/x.
set.seed(1)
x <- 10^runif(200, -2, 3); order <- runif(200, 0, 20)
wronskian <- besselI(x, order, TRUE) * besselK(x, order + 1, TRUE) + besselI(x, order + 1, TRUE) * besselK(x, order, TRUE)
max(abs(x * wronskian - 1)) < 1e-10

round(convolve(1:3, c(0, 1, 0.5)), 8)
round(convolve(1:3, c(0, 1, 0.5), conj = FALSE), 8)
round(convolve(1:3, c(2, 1, 0.5), type = "open"), 8)
round(convolve(1:5, c(1, 2), type = "filter"), 8)
