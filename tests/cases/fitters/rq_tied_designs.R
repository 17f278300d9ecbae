# Small whole-number problems, where the optimum is seldom unique: the vertex and the warning are R's.
suppressMessages(library(quantreg))
set.seed(11)
for (trial in 1:40) {
  n <- sample(8:30, 1)
  x <- cbind(1, matrix(sample(0:2, 2 * n, TRUE), n))
  y <- sample(-3:6, n, TRUE)
  unique <- TRUE
  fit <- withCallingHandlers(rq.fit.br(x, y, sample(c(0.25, 0.5, 0.75), 1)),
                             warning = function(w) { unique <<- FALSE; invokeRestart("muffleWarning") })
  cat(round(fit$coefficients, 8), unique, "\n")
}
