# What the exercise scripts share: headings, conclusions and data.

heading <- function(...) cat("\n== ", ..., " ==\n", sep = "")

conclude <- function(...) {
  cat("\n")
  writeLines(strwrap(paste0("Conclusion: ", ...), 100))
}

rmse <- function(errors) sqrt(mean(errors^2))

# Whether two results agree but for rounding.
agree <- function(a, b, tolerance = 1e-8) isTRUE(all.equal(as.vector(a), as.vector(b), tolerance = tolerance))

# The file named after the script on the command line, or NA.
data_path <- function() commandArgs(trailingOnly = TRUE)[1]

# A table of x and y from an .Rdata file. Without one it is simulated like the course's: y is x^2 plus noise of
# standard deviation 0.05, except that 11% of the values are uniform on [0, 1].
benchmark_data <- function(path = data_path()) {
  if (!is.na(path)) {
    cat("Data:", basename(path), "\n")
    return(get(load(path)[1]))
  }
  cat("Data: simulated benchmark\n")
  set.seed(2015)
  x <- runif(1000)
  y <- x^2 + rnorm(1000, sd = 0.05)
  y[sample(1000, 110)] <- runif(110)
  data.frame(x, y)
}

# A CSV file with the response in its last column. Without one, 10,000 rows are simulated: y is linear in six
# predictors, with skewed noise that grows with the first.
competition_data <- function(path = data_path()) {
  if (!is.na(path)) {
    cat("Data:", basename(path), "\n")
    table <- read.csv(path)
    names(table)[ncol(table)] <- "y"
    return(table)
  }
  cat("Data: simulated competition table\n")
  set.seed(2014)
  x <- matrix(runif(60000, 1, 5), ncol = 6, dimnames = list(NULL, paste0("x", 1:6)))
  data.frame(x, y = drop(x %*% c(0.4, 0.3, 0.2, -0.2, 0.1, 0)) + 0.3 * x[, 1] * (rexp(10000) - 1))
}

# The prostate data of Stamey et al. (1989), as a list of `train` and `test` rows. The file prostate.data of "The
# Elements of Statistical Learning" has its own split. The faraway package's copy has none, and has a typo.
prostate_data <- function(path = data_path()) {
  if (is.na(path)) {
    cat("Data: prostate from the faraway package, split at random\n")
    prostate <- faraway::prostate
    prostate$lweight[32] <- 3.8044
    set.seed(1989)
    prostate$train <- seq_len(97) %in% sample(97, 67)
  } else {
    cat("Data:", basename(path), "\n")
    prostate <- read.table(path, header = TRUE)
  }
  columns <- setdiff(names(prostate), "train")
  list(train = prostate[prostate$train, columns], test = prostate[!prostate$train, columns])
}
