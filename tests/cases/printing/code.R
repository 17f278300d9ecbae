# Deparsing: control flow, brackets, line breaks and attributes.
function(x, y = 2, ...) {
  z <- if (a) b else c
  if (a) { b } else if (d) { e } else { f }
  for (i in x) { while (a) repeat { break } }
  sapply(x, function(i) { if (i) 1 else 2 })
  switch(a, b = , c = if (a) b)
  x$`a b`[a = 1, , drop = FALSE] %*% -y %% 2
}
call("-", call("-", 1, 2), call("-", 3, 4))
call("+", quote(if (a) b), 1)
call("$", quote(a + b), quote(c))
dput(1:30 + 0.5)
dput(mtcars[1:3, 1:5])
dput(list(c(1, NA), NA_real_, c(1L, NA), c(`a b` = "x"), as.raw(1:2), numeric(), matrix(1:4, 2), y ~ x))
dput(0.1 + 0.2, control = "digits17")
dput(list(quote(a)), control = "all")
as.character(list(c(1L, 3L), 1:2, c("a", NA)))
as.character(c(0.1 + 0.2, 1e5, 123456, 2^53, 1e15, 1e-300))
as.numeric(c("0x1.8p1", "-0x10", " 1e3 ", "inf"))

# Random values come back from their own source.
set.seed(1)
random_value <- function(depth) {
  n <- sample(0:4, 1)
  x <- switch(sample(if (depth > 0) 5 else 4, 1),
    sample(c(TRUE, FALSE, NA), n, TRUE), sample(c(-2:2, NA), n, TRUE), rnorm(n) * 10^sample(-20:20, 1),
    sample(c("", "a\"b", "\\\n", "β", NA), n, TRUE), lapply(seq_len(n), function(i) random_value(depth - 1)))
  if (n > 0 && runif(1) < 0.4) names(x) <- sample(c("a", "b c", "", "if", "recursive"), n, TRUE)
  if (runif(1) < 0.2) attr(x, "note") <- n
  x
}
all(replicate(200, {
  x <- random_value(2)
  identical(eval(parse(text = deparse(x, control = "exact"))), x)
}))
