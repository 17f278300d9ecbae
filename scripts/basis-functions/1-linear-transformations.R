# Alice fits w'x by least squares, and Bob fits v'(A x). Checked on simulated data:
# (a) If A is invertible they fit the same function.  (b) Can a singular A do better?
# (c) Which penalty keeps Bob level with Alice's lambda w'w?  (d) Solving a penalty v'M v with plain least squares.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
set.seed(1)
X <- matrix(rnorm(20 * 4), 20)
truth <- c(1, -2, 0, 0)
y <- drop(X %*% truth) + rnorm(20)
A <- matrix(rnorm(16), 4)
Phi <- X %*% t(A)
penalised <- function(X, y, M) drop(solve(crossprod(X) + M, crossprod(X, y)))

heading("(a) Invertible A: Bob's function has the weights A'v")
w <- coef(lm(y ~ X - 1))
v <- coef(lm(y ~ Phi - 1))
print(round(rbind(Alice = w, Bob = drop(t(A) %*% v)), 4))

heading("(b) A singular A that keeps the first two inputs: mean squared errors over 500 data sets")
errors <- rowMeans(replicate(500, {
  y <- drop(X %*% truth) + rnorm(20)
  fresh <- drop(X %*% truth) + rnorm(20)
  fitted <- cbind(Alice = lm.fit(X, y)$fitted.values, Bob = lm.fit(X %*% diag(c(1, 1, 0, 0)), y)$fitted.values)
  c(training = colMeans((y - fitted)^2), new = colMeans((fresh - fitted)^2))
}))
print(round(errors, 3))

heading("(c) With w = A'v, Alice's penalty is lambda v'A A'v")
lambda <- 5
print(round(rbind(
  Alice = penalised(X, y, lambda * diag(4)),
  "Bob, lambda A A'" = drop(t(A) %*% penalised(Phi, y, lambda * tcrossprod(A))),
  "Bob, lambda I" = drop(t(A) %*% penalised(Phi, y, lambda * diag(4)))
), 4))

heading("(d) A general penalty")
cat("Only the symmetric part of M counts:", agree(v %*% A %*% v, v %*% ((A + t(A)) / 2) %*% v), "\n")
indefinite <- diag(c(1, 1, 1, -100))
cost <- function(v) sum((y - X %*% v)^2) + drop(v %*% indefinite %*% v)
cat("Cost along a negative direction of M:", round(sapply(10^(0:3), function(size) cost(c(0, 0, 0, size)))), "\n")
augmented <- lm.fit(rbind(Phi, t(A)), c(y, rep(0, 4)))$coefficients
cat("Adding the rows of A' solves M = A A':", agree(augmented, penalised(Phi, y, tcrossprod(A))), "\n")

conclude(
  "an invertible A changes only the coordinates. A singular one can never fit the training data better (",
  round(errors["training.Bob"], 2), " against ", round(errors["training.Alice"], 2), "), but can predict better (",
  round(errors["new.Bob"], 2), " against ", round(errors["new.Alice"], 2), ") if it drops useless directions. Bob ",
  "matches Alice's ridge with the penalty lambda v'A A'v. An M with a negative direction rewards large weights, and ",
  "here sends the cost down without limit; a positive semi-definite one is just extra rows of data."
)
