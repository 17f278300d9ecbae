# Lists, attributes, factors, tables and data frames, with dispatch on the parts.
print.money <- function(x, ...) cat("$", unclass(x), "\n")
list(price = structure(5, class = "money"), inner = list(`a b` = NULL, list()), structure(list(1), class = "plain"))
structure(1:2, note = list(1, b = structure(1, c = 2)))
print(list(pi, table(c(1, 1, 2)) / 3), digits = 3)
factor(1:40)
ordered(c(a = "low", b = NA), c("low", "high"))
factor(character())
table(character())
print(table(c(1, 1, 2), c(1, 2, 2)), zero.print = ".")
d <- data.frame(text = c("x", NA, "long"), f = factor(c(NA, "u", "vvv")), n = c(NA, 1, 2.5))
d
print(d, right = FALSE, row.names = FALSE)
d$l <- list(1:3, "a", NULL)
d$m <- matrix(1:6, 3)
d$d <- data.frame(p = 1:3, q = 4:6)
d$i <- I(list(1:30, 2, 3))
d
iris[0, ]
iris[1:2, 0]
print(iris, max = 12)
structure(list(a = 1, b = 2:3), class = "listof")
noquote(matrix(c("a", "b")))
symnum(cor(attitude))
bar <- txtProgressBar(0, 2, style = 3, width = 10)
for (i in 1:2) setTxtProgressBar(bar, i)
close(bar)
object.size(mtcars)
format(object.size(numeric(1e4)), units = "Kb")
airmiles
austres
nottem
