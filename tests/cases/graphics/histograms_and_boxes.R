pdf(NULL)
limits <- function() cat(signif(par("usr"), 6), "\n")
hist(precip, plot = FALSE)
for (rule in c("Scott", "FD")) print(hist(faithful$eruptions, rule)$breaks)
limits()
hist(seq(0, 1, 0.1), seq(0, 1, 0.2))$counts
hist(seq(0, 1, 0.1), seq(0, 1, 0.2), right = FALSE)$counts
hist(c(1, 2, 9, NA), c(0, 1, 4, 10))$density
hist(rep(3, 4))$breaks
tryCatch(hist(1:10, 2:5), error = conditionMessage)
b <- boxplot(count ~ spray, InsectSprays); b; limits()
b <- boxplot(len ~ supp * dose, ToothGrowth, subset = len > 6, horizontal = TRUE); b$names; limits()
boxplot(1:5, c(a = 2, b = 3, c = 3, d = 4, e = 50))$out
boxplot(as.matrix(trees), log = "y")$names; limits()
boxplot.stats(c(1:9, NA, 30))
print(barplot(c(a = 1, b = -4, c = 2))); limits()
print(barplot(VADeaths, width = 1:4, legend.text = TRUE)); limits()
print(barplot(VADeaths, beside = TRUE, horiz = TRUE)); limits()
str(qqnorm(c(3, NA, 1, 2, 2))); limits()
str(qqplot(1:7, c(2, 9, 4)))
str(curve(x^2, 1, 100, n = 3, log = "x"))
