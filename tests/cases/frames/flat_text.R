read <- function(...) read.ftable(textConnection(c(...)))
x <- read("      Sex M F", "Hair Eye", "Black Brown 1 2", "  Blue 3 4", "Red Brown 5 6", " Blue 7 8")
x
as.table(x)["Red", "Blue", ]
read("Sex", "Hair M F", "Black 1 2", "Red 5 6")
read(capture.output(write.ftable(ftable(Titanic, row.vars = 1:3))))
read.ftable(textConnection(c("counts", "Black 1 2", "Red 5 6")), skip = 1, row.var.names = "Hair",
            col.vars = list(Sex = c("m", "f")))
