# Version numbers, the search path, and putting values back into shape.
getRversion() >= "3.6.0"
numeric_version(c("1.2.3", "1.10")) > "1.9"
numeric_version("1.0") == "1.0.0"
package_version("7.3-65"); package_version("7.3-65")$minor
paste("at", as.character(numeric_version(c("1.2", "3"))[2]))
compareVersion("1.9", "1.10")
find("lm"); find("cars"); find("no such name")
hasName(cars, c("dist", "dis"))
relist(c(1, 2, 3), list(intercept = 0, slopes = c(a = 0, b = 0)))
strcapture("([0-9]+)-(.)", c("12-a", "none"), data.frame(n = integer(), code = character()))
provideDimnames(matrix(1:4, 2, dimnames = list(NULL, c("u", "v"))))
.col(2:3)
is.null(pairlist())
bquote(function(x, power = .(1 + 2)) x^power)
inherits(try(Ops.Date(1, 2), silent = TRUE), "try-error")
c(typeof(mean), typeof(sum), is.primitive(lm), is.primitive(c))
