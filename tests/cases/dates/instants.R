# Instants in time zones, their fields, and durations.
start <- as.POSIXct("2020-03-28 22:30:15", tz = "Europe/Paris")
start + c(0, 6 * 3600)
format(start, "%I:%M %p %z", tz = "America/New_York")
seq(start, by = "DSTday", length.out = 2)
for (seconds in c(0.25, 90, 7200, 2e5)) print((start + seconds) - start)
wait <- difftime(start + 5400, start, units = "mins")
units(wait) <- "hours"
c(wait, wait * 2)
round(wait / 7, 2)
as.numeric(wait, units = "secs")
format(wait)
start + wait
as.difftime(c("0:03:20", "11:23:15"))
fields <- strptime(c("31.01.2020 12:30", "nonsense"), "%d.%m.%Y %H:%M", tz = "UTC")
c(length(fields), is.na(fields), fields$wday, fields$yday)
fields$mday <- fields$mday + 30L
fields[1]
round(start, "hours")
ISOdate(2020, 2, 28:30)
as.Date(as.POSIXlt(start))
class(Sys.time() - Sys.time())
