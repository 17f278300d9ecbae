# summary of every kind of column, alone and in a data frame.
d <- data.frame(
  n = c(1.5, NA, 123456.789), i = 1:3, l = c(TRUE, NA, FALSE), s = c("a", "b", NA), f = factor(c("x", NA, "yy")),
  day = as.Date("2020-01-01") + c(0, NA, 40), a_very_long_column_name_indeed = c(1e-5, 2e-5, 3), größe = -1:1 / 3
)
d$m <- cbind(u = 1:3, wide = c(10, 2000, 5))
d$time <- as.POSIXct("2020-01-01", tz = "UTC") + c(0, 3600, 1e5)
d$gap <- as.difftime(c(1, 2, NA), units = "days")
summary(d)
for (column in d) print(summary(column))
summary(iris, digits = 2, maxsum = 2)
summary(data.frame(f = factor(c(NA, letters)), z = I(1:27), s = scale(1:27)))
summary(factor(rep(letters, 1:26)), maxsum = 4)
summary(list(a = 1:10, b = "x", c = list(1, 2), d = factor(1)))
summary(NULL); summary(numeric()); summary(c(NA_real_, NA)); summary(c(1, Inf)); summary(y ~ x); summary(data.frame())
summary(c(123456, 234567, 1)); summary(c(1e-10, 1, 1e5)); summary(c(0.00001234, 5, 1000)); summary(c(0, 0))
summary(c(1.123456, 20000.5), digits = 3); print(summary(c(1.123456, 2.5)), digits = 7)
s <- summary(cars$dist)
s["Mean"]; s[["Max."]]; s[2:3]; format(s); round(s); unclass(s); sapply(cars, summary); rbind(s, s)
summary(cars)[4, ]
set.seed(1)
for (scale in 10^c(-9, -4, -1, 0, 2, 5, 9, 16)) {
  x <- data.frame(a = rnorm(20) * scale, b = rexp(20)^5 * scale, c = round(runif(20) * 1000) + scale)
  print(summary(x))
  print(summary(x$b))
}

# Part of a summary of text has no quotes.
sort(summary(c("a", "b")))[1:2]
summary(c(TRUE, NA))[2]
