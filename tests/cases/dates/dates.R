# Dates: reading, writing, arithmetic, sequences and grouping.
d <- as.Date(c(first = "2020-01-31", second = "2020-03-01", third = NA))
d
as.Date(c("31/1/20", "30/2/20"), "%d/%m/%y")
as.Date("1 march 2020", format = "%d %b %Y")
as.Date(43831, origin = "1899-12-30")
format(d, "%A %e %B %Y, day %j, week %U")
c(weekdays(d[[1]]), months(d[[1]], TRUE), quarters(d[[2]]))
d - d[[1]]
d > "2020-02-15"
d[3] <- "2021-12-25"
range(d)
mean(d)
diff(unname(d))
seq(d[[1]], by = "month", length.out = 3)
seq(d[[1]], d[[2]], by = "2 weeks")
seq(d[[1]], d[[2]], length.out = 3)
table(cut(d[[1]] + 0:40, "month"))
trunc(d[[3]], "year")
sort(c(rev(unname(d)), as.Date("2019-01-01")))
data.frame(day = unname(d), wait = unname(d - d[[1]]))
summary(d)
tryCatch(d * 2, error = conditionMessage)

# Any day comes back from its text.
set.seed(3)
days <- as.Date(sample(-2e5:2e5, 200))
all(as.Date(format(days)) == days, as.Date(format(days, "%j %Y"), "%j %Y") == days)
