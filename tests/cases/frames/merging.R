# The order of merge's rows, and reshaping between wide and long.
merge(mtcars, data.frame(cyl = c(8, 4, 6), z = 1:3))$mpg
a <- data.frame(k = rep(c(2, 1, 3), 7), i = 1:21)
b <- data.frame(k = c(1, 2, 2, 5), j = 1:4)
with(merge(a, b, sort = FALSE, all = TRUE), paste(i, j))
with(merge(b, a, all = TRUE), paste(i, j))
f <- function(levels) factor(levels, levels)
merge(data.frame(k = f(c("b", "a")), i = 1:2), data.frame(k = f(c("b", "a")), j = 1:2))
str(merge(data.frame(k = f(c("c", "b", "a")), i = 1:3), data.frame(k = f(c("d", "b", "c")), j = 1:3), all = TRUE))
two <- data.frame(k = c(10, 9, NA), m = 1, v = 1:3)
merge(two, two[3:1, ], by = c("k", "m"), suffixes = c("_old", "_new"))
merge(two, two[1:2, ], by = c("m", "k"), all.x = TRUE)
merge(two, two, by = "k", incomparables = NA)
merge(two, two, by.x = "v", by.y = "m")
merge(head(cars, 2), head(women, 3), by = 0, all = TRUE)
merge(two[1:2, 1:2], two[1:2, 2:3], by = NULL)
dim(merge(a, data.frame(k = 99, z = 0)))
days <- data.frame(day = as.Date("2024-03-01") - 0:2, v = 1:3)
merge(days, days[2:3, ], by = "day", all = TRUE)
tryCatch(merge(a, b, by = "i"), error = conditionMessage)

long <- data.frame(id = rep(1:2, each = 2), visit = c(1, 2, 1, 3), y = 5:8, sex = rep(c("f", "m"), each = 2))
wide <- reshape(long, direction = "wide", timevar = "visit", v.names = "y")
wide
reshape(wide)
w <- data.frame(a = c("p", "q"), x1 = 1:2, x2 = 3:4, y1 = 5:6, y2 = 7:8)
tall <- reshape(w, direction = "long", varying = 2:5, sep = "")
tall
reshape(tall)
reshape(w, direction = "long", varying = list(2:3), v.names = "x", idvar = "a", times = c("u", "v"), drop = "y2")
stacked <- stack(w, select = x1:y1)
stacked
unstack(stacked)
unstack(data.frame(v = 1:3, g = c("a", "a", "b")), v ~ g)

# Vectors are columns named x and y.
merge(1:2, c("a", "b"))
merge(data.frame(y = 1:2), 2:3)
