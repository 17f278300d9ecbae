# Tables as text.
table <- data.frame(
  a = c(1e5, 123456.7, 1e-5, 1 / 3, 1e15, -1e-300, 100000.5, NaN), b = c('x"y', NA), c = factor("u"), d = TRUE,
  e = as.Date("2020-01-01"), f = 100000L
)
write.table(table)
write.csv(table[1:2, ], na = "", row.names = FALSE)
write.csv2(c(a = 1.5, b = 2))
write.csv(matrix(1:4, 2))
write.table(matrix(c("a", NA), 1), col.names = NA, sep = ",")
write.table(matrix(1:4, 2), quote = FALSE, row.names = c("p", "q"), col.names = c("A", "B"), sep = "\t", eol = "|\n")
write.csv(table(a = c(1, 1, 2)))
write.csv(table(a = c(1, 1, 2), b = 1:3))
nested <- data.frame(a = 1:2)
nested$m <- matrix(c(0.5, 2, 3, 4), 2)
write.csv(nested)
write.csv(nested[0, 1, drop = FALSE])
write.csv(list(a = "w", b = "x"), quote = 2)

path <- tempfile()
write.table(table[1:2, 1:3], path)
write.table(table[3, 1:3], path, append = TRUE, col.names = FALSE)
read.table(path)
write(1:7, "", ncolumns = 3, sep = "\t")
write(1:6, "", ncolumns = 3)
write(c("a", "b"), "")
write(pi, "")
write(c("a", ""), "")
write(NULL, "")
