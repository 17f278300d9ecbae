pdf(NULL)
shares <- cdplot(factor(gear) ~ wt, data = mtcars)
par("usr")
sapply(shares, function(share) share(c(2, 3, 4)))
names(cdplot(mtcars$wt, factor(mtcars$gear), ylevels = 1:3, bw = 0.5, plot = FALSE))

plot.design(yield ~ block + N, data = npk)
par("usr")
plot.design(warpbreaks, fun = median)
par("usr")

print(assocplot(margin.table(HairEyeColor, 1:2)))
print(fourfoldplot(UCBAdmissions, margin = 2, mfrow = c(2, 3)))

days <- as.Date("2020-01-15") + c(0, 3, 16, 17, 40, 80)
for (unit in list("days", "weeks", "months", "quarters", "years", 3)) for (right in c(TRUE, FALSE)) {
  h <- hist(days, unit, right = right)
  cat(unit, right, range(h$breaks), head(h$counts), "\n")
}
times <- as.POSIXct("2020-01-15 10:20", tz = "UTC") + c(0, 4000, 9000)
for (unit in c("hours", "days", "months")) print(hist(times, unit, plot = FALSE)$breaks - as.numeric(times[1]))
