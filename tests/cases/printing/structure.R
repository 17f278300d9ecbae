# str of every kind of value.
str(list(f = function(x, y) 1, s = quote(a), call = quote(a + b), formula = y ~ x, none = NULL, bytes = as.raw(1:30),
  flags = rep(c(TRUE, NA), 20), day = as.Date("2020-01-01") + 0:9, wait = as.difftime(1:2, units = "days"),
  named = c(a = 1, b = 2), counts = table(a = c(1, 1, 2)), record = structure(list(a = 1), class = "k"),
  rank = ordered(letters), empty = numeric(), thirds = 1:20 / 3, halves = 1:20 / 2, long = strrep("a", 200)))
str(state.name)
str(state.x77)
str(ChickWeight)
str(Titanic)
str(list(a = list(b = 1), c = iris), max.level = 1)
str(as.list(1:5), list.len = 2)
str(iris, vec.len = 1)
str(iris[0, c(1, 5)])
ls.str(list2env(list(a = 1, b = list(c = 2), d = cars)))
