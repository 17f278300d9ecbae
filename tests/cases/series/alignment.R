# Series meet by time, not by position.
level <- ts(c(2, 3, 5, 8), start = 2000)
level - lag(level, -1)
level > 3
cbind(level, lag(level, -1))
ts.intersect(now = level, soon = lag(level))
ts.union(now = level, last = lag(level, -2), dframe = TRUE)
both <- cbind(a = level, b = 4:1)
both[, "b"]; both[2, ]; both[1:2, ]; t(level)
level[2] <- 0
level
inherits(try(level[6] <- 1, silent = TRUE), "try-error")

# Whatever the lag, the shared part holds the values that plain subscripts give.
set.seed(1)
all(replicate(40, {
  x <- rnorm(sample(8:20, 1)); k <- sample(6, 1)
  series <- ts(x, start = c(sample(1900:2000, 1), sample(4, 1)), frequency = sample(c(4, 7, 12), 1))
  change <- series - lag(series, -k)
  identical(as.vector(change), x[-(1:k)] - head(x, -k)) && isTRUE(all.equal(change, diff(series, k))) &&
    identical(as.vector(window(series, start(change))), x[-(1:k)])
}))

pdf(NULL)
plot(Nile); lines(lag(Nile)); round(par("usr"))
plot(cbind(mdeaths, fdeaths), plot.type = "single"); round(par("usr"))
ts.plot(mdeaths, lag(fdeaths, 12), gpars = list(lty = 1:2)); round(par("usr"))
plot.ts(c(3, 1, 2)); par("usr")
plot(EuStockMarkets[, 1:2]); par("mfrow")
