# What is saved comes back the same, in every version and compression.
objects <- list(
  NULL, c(a = NA, b = TRUE), 1:1000, c(NA, NaN, -Inf), c("caf\u00e9", NA, "NA"), 1i, as.raw(0:3), iris, Titanic,
  quote(f(x, n = , function(a, b = 2) a)), expression(a, 1), y ~ x, sum, as.Date("2020-02-29")
)
path <- tempfile()
for (compress in list(TRUE, FALSE, "bzip2", "xz")) {
  for (version in 2:3) {
    saveRDS(objects, path, compress = compress, version = version)
    cat(identical(readRDS(path), objects), "")
  }
}
cat("\n")
identical(unserialize(serialize(objects, NULL)), objects)
serialize(list(a = 1L, b = "x"), NULL, version = 2)[-(1:14)]

# Closures that share an environment still do, and an argument that was not yet evaluated still can be.
make <- function(start, ...) {
  count <- 0
  list(add = function() count <<- count + 1, read = function() start + count + sum(...))
}
counter <- make(10 * 2, 100, 200)
counter$add()
save(counter, file = path)
rm(counter)
load(path, verbose = TRUE)
counter$add()
counter$read()

# A save that fails leaves the old file.
tryCatch(save(absent, file = path), error = function(e) "not saved")
print(load(path))
a <- 1
b <- 2
save("a", b, list = "path", file = path)
print(load(path, new.env()))
