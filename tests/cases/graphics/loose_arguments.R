# Titles and the type are evaluated once the figure exists, so they can draw on it.
plot(cars$speed, cars$dist, abline(h = 40), main = {cat("window:", round(par("usr")), "\n"); "Braking"})
# Positions may be text, lists or rows of a table.
plot(c("10", "30"), trees[1, 1:2])
par("usr")
print(axis(3, at = list(15, 25)))
abline(v = trees[2, 1:2])
locator(1)
