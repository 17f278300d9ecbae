# saved_by_r/make.r wrote these files in GNU R.
for (name in c("version2.RData", "bzip2.RData", "xz.RData", "ascii.RData")) {
  saved <- new.env()
  load(file.path("saved_by_r", name), saved)
  with(saved, {
    dput(list(rising, falling, doubles, spelt, sorted, latin1))
    print(c(compiled(4), primitive(1, 2)))
    print(predict(linear, data.frame(speed = 21)))
    print(predict(logistic, data.frame(wt = 3), type = "response"))
  })
}
