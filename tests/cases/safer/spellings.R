# Numbers and dates as spreadsheets show them give the values that they stand for.
column <- function(..., read = read.csv) read(text = c("x", paste0('"', c(...), '"')))$x
identical(column("1,234.5", "-12,345,678", "7", "NA"), c(1234.5, -12345678, 7, NA))
identical(column("1,234,567", "1,000"), c(1234567L, 1000L))
identical(column("1.234,5", "2.000", read = read.csv2), c(1234.5, 2000))
identical(read.csv(text = c("x;n", "1.234,5;1", "2.000;2"))$x, c(1234.5, 2000))
identical(column("1'234", "12"), c(1234L, 12L))
identical(column("1,23.5", "2"), c("1,23.5", "2"))
identical(read.csv(text = c("x", '"1,234.5"'), colClasses = "character")$x, "1,234.5")

days <- as.Date("2020-01-01") + c(1, 30, 59)
spellings <- c("%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y")
all(sapply(spellings, function(spelling) identical(as.Date(toupper(format(days, spelling))), days)))
identical(as.POSIXct("1/13/2020 3:30 PM", tz = "UTC"), as.POSIXct("2020-01-13 15:30", tz = "UTC"))
complaint <- function(code) tryCatch({ code; "" }, error = conditionMessage)
grepl("day or its month", complaint(as.Date(c("1/2/2020", "3/4/2020"))))
nzchar(complaint(as.Date(c("13/2/2020", "2/13/2020"))))
nzchar(complaint(as.Date("13/2/20")))

set.seed(1)
amounts <- round(10^runif(200, 0, 9) * sample(c(-1, 1), 200, TRUE), 2)
identical(column(formatC(amounts, format = "f", digits = 2, big.mark = ",")), as.numeric(sprintf("%.2f", amounts)))

# The minus sign of a word processor.
column(c("1.5", "\u22124.75"))
