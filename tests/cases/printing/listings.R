# Roman numerals.
r <- as.roman(c(1, 4, NA, 3999, 0, 1990))
r
format(r)
paste(r[1:2])
r[2] * r[2] + 1L
r[1] < r[2]
as.integer(as.roman(c("xiv", "12")))

# Methods that a script defines.
area <- function(shape) UseMethod("area")
area.default <- function(shape) NA
area.square <- function(shape) shape$side^2
print.square <- function(x, ...) cat("square\n")
not.a.square <- function() NULL
methods(area)
methods(class = "square")
methods(class = "circle")
length(methods(area))

# Objects in a matrix of lists.
matrix(list(y ~ x, factor("a"), qr(1), as.Date("2020-01-01"), table(1:2), factor(1:2), data.frame(a = 1), 2.5), 4)
prmatrix(matrix(letters[1:4], 2), collab = c("", ""), quote = FALSE)
prmatrix(diag(2), rowlab = c("a", "b"))

# A prefix takes room in a wrapped line.
text <- "the quick brown fox jumps over the lazy dog. And then again"
strwrap(text, 20, prefix = "> ", indent = 2)
strwrap(c(text, "a second paragraph"), 20, prefix = ">>>>>>>>", initial = "")

data(package = "lars")
data(package = "MASS")$results[1:2, c("Item", "Title")]
sessionInfo()$basePkgs
Sys.setlocale("LC_TIME", "C")
?no_such_topic
summary(c("a", "b"))[c("Mode", "Mean")]
