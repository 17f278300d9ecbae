# Making factors, changing their levels and computing on them.
problem <- function(code) tryCatch(code, error = conditionMessage, warning = conditionMessage)
factor(c(a = 2, b = NaN, c = NA, d = 0.1 + 0.2, e = 0.3))
factor(c(TRUE, NA), exclude = NULL)
factor(1:3, labels = "L"); factor(1:3, labels = c("x", "y", "x")); factor(1:3, levels = 3:1, exclude = 2)
factor(as.Date("2024-01-02") - 0:1); factor(character()); ordered(c(3, 1)); as.ordered(factor(2:1))
problem(factor(1:2, labels = 1:3)); problem(factor(1, levels = c(1, 1)))
gl(2, 2, 6, labels = c("u", "v"), ordered = TRUE)
f <- factor(c("b", "c", "a", "b"))
f[2:3, drop = TRUE]; f[[2]]; rep(f[1], 2); rev(f); sort(f); unique(f); as.vector(f); as.list(f)[[1]]
f[6] <- "a"; f[1] <- NA; f
problem(f[1] <- "z")
levels(f)[2] <- "B"; f
levels(f) <- list(vowel = "a", other = c("B", "c"), none = "q"); f
addNA(f); droplevels(f); nlevels(f); relevel(f, 2); problem(relevel(f, "z"))
str(droplevels(iris[1:2, 4:5]))
reorder(c("a", "b", "c", "a"), c(5, 1, 3, 7), decreasing = TRUE)
f == "other"; f != f; c("vowel", "x") == f; problem(f < "a"); problem(f == factor(1)); problem(sum(f)); problem(exp(f))
o <- ordered(c("lo", "hi", NA), c("lo", "hi"))
o < "hi"; o >= rev(o); range(o, na.rm = TRUE); c(o, o); c(o, f); problem(o + 1)
interaction(1:2, c("b", "b", "a", NA), drop = TRUE, sep = ":"); levels(interaction(1:2, 3:4, 5:6, lex.order = TRUE))
cut(c(1, 5, 10, NA), c(1, 5, 10), right = FALSE, include.lowest = TRUE)
cut(c(1, 5, 10), c(10, 1, 5), labels = FALSE); cut(1:3, 2, c("lo", "hi"), ordered_result = TRUE)
levels(cut(c(1, 1), 2)); levels(cut(0, 3)); levels(cut(1, c(-Inf, 1e5, 100001, Inf))); levels(cut(1, c(0, 1234.5, Inf)))
levels(cut(1, c(0, 1234.5, 1e6), dig.lab = 7)); problem(cut(1, c(1, 1, 2))); problem(cut("a", 2))
c(a = "Up") == factor("Up")
