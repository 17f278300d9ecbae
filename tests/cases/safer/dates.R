# A date whose spelling is ambiguous stops the call, and no time of day is lost.
refused <- function(code) inherits(try(code, silent = TRUE), "try-error")
refused(as.Date("1/2/2020"))
refused(as.Date(c("2020-01-02", "3/4/2020")))
as.Date(c("2020-01-02", "2020/03/04", "", NA))
as.numeric(as.POSIXct(c("1970-01-02", "1970-01-01T01:00:30"), tz = "UTC"))
as.POSIXct("1970-01-02 06:00", tz = "UTC") - as.Date("1970-01-02")
formatC(1e10, format = "d")
call("^", -1, 2)
