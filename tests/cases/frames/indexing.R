# Selecting and replacing rows, columns and cells.
problem <- function(code) tryCatch({ code; "fine" }, error = conditionMessage)
d <- data.frame(n = c(2.5, NA, 7), s = c("a", "b", "c"), f = factor(c("x", "y", "x")), t = as.Date("2024-01-01") + 0:2)
d[c(3, 3, NA, 9), ]
d[-1, c(1, 1)]
d[2, "f"]
str(d[1, , drop = TRUE])
d[, "n", drop = FALSE]
d[c(TRUE, FALSE)]
d[cbind(1:2, 2:1)]
d[[3, "t"]]
mtcars[c("Valiant", "Dats", "Merc"), 1:2]
problem(d[, "absent"])
d[2, ] <- list(0, "z", "x", as.Date("2000-01-01"))
d[5, "n"] <- 1
d["new", c("n", "k")] <- c(8, 9)
d
d[, 6] <- 1:2
d[c("s", "t")] <- NULL
d[["f"]] <- NULL
d[is.na(d)] <- -1
d[d$n > 2, c("k", "V6")] <- matrix(11:16, 3)
d
d[] <- lapply(d, rev)
d[[1, "k"]] <- 100
d$n[2] <- 50
d[cbind(1:2, 3:2)] <- c(-5, -6)
d$m <- cbind(a = 1:6, b = 0)
d$l <- as.list(letters[1:6])
d[2:3, ]
problem(d$z <- 1:4)
problem(d[, 9] <- 1)
problem(d[c(NA, 1), 1] <- 1)
problem(d[1:2, 1] <- 1:3)
problem(d[1:2, 1:2] <- 1:3)
empty <- data.frame(a = numeric(), b = character())
for (i in 1:2) empty[nrow(empty) + 1, ] <- list(i, letters[i])
str(empty)
grown <- data.frame()
grown[1, "a"] <- 1
grown[2, "b"] <- "x"
grown
rownames(empty) <- c("p", "q")
dimnames(empty)
suppressWarnings(problem(rownames(empty) <- c("p", "p")))
dimnames(empty) <- list(3:4, c("A", "B"))
as.matrix(empty)
subset(mtcars, cyl == 6 & am == 1, mpg:disp)
subset(airquality, Ozone > 120, -c(Day, Month))
subset(c(a = 1, b = NA, c = 3), c(TRUE, NA, TRUE))
subset(as.matrix(cars), cars$speed < 7, dist)
transform(head(cars, 2), speed = NULL, root = sqrt(dist), dist = -dist)
within(head(cars, 2), { a <- 1; b <- speed * 2; dist <- NULL; helper <- 0; rm(helper) })
head(letters, -23); tail(letters, -23); tail(cars, 2); head(mtcars, c(2, -9))
tail(matrix(1:22, 11), 3); tail(matrix(1:22, 11), c(1, 1)); head(table(mtcars$carb), 2); tail(list(1, 2), 1)
names(within(cars, { a <- 1; b <- 2; c <- 3; rm(speed) }))
suppressWarnings(list(cars[1:2, "absent"], cars[1, 3]))
