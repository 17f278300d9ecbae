# Named single values, one-way tables, list matrices and complex limits.
as.character(list(c(x = 1), c(y = "b"), 2))
dput(tapply(c(1.5, 2, 3), c("a", "b", "b"), sum))
format(matrix(list(1, "a", 1:3, NULL), 2))
str(c(1e10, 1.5, 20)); str(c(3e9, 1, 2, 3))
expand.grid(dose = 1:2, none = NULL)
c(1i, 1 + 1i, -2) / 0
(1 + 1i) / 1e-200 / 1e200
0i^c(-1, 0, 0.5)
c(root = 1 + 2i, other = 3)
