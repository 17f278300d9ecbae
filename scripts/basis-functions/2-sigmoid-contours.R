# Draw the contours of sigmoid(v'x + b) for v = (1, 2) and b = 5, with the contour at 0.5 and the vector v.
# What are the contours in three dimensions?
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
v <- c(1, 2)
b <- 5
x1 <- seq(-8, 4, by = 0.1)
x2 <- seq(-8, 4, by = 0.1)
phi <- outer(x1, x2, function(x1, x2) plogis(v[1] * x1 + v[2] * x2 + b))
levels <- c(0.01, 0.1, 0.5, 0.9, 0.99)

contour(x1, x2, phi, levels = levels, asp = 1, lwd = ifelse(levels == 0.5, 3, 1), labcex = 0.9,
  xlab = expression(x[1]), ylab = expression(x[2]), main = "Contours of the sigmoid"
)
abline(h = 0, v = 0, col = "grey80")
points(c(-b / v[1], 0), c(0, -b / v[2]), pch = 19)
arrows(0, 0, v[1], v[2], length = 0.1, lwd = 2, col = "firebrick")
text(v[1], v[2], "v", pos = 4, col = "firebrick")

heading("The contour at p is the line v'x = logit(p) - b")
height <- qlogis(levels) - b
slopes <- sapply(contourLines(x1, x2, phi, levels = levels), function(line) coef(lm(line$y ~ line$x))[[2]])
print(round(cbind(p = levels, x1.axis = height / v[1], x2.axis = height / v[2], traced.slope = slopes), 3))

heading("Three dimensions, v = (1, 2, 3)")
v3 <- c(1, 2, 3)
start <- c(-1, -1, -1)
moves <- rbind(none = 0, across = c(2, -1, 0), across.too = c(3, 0, -1), along = v3 / 4)
print(round(plogis(drop(sweep(moves, 2, start, "+") %*% v3) + b), 4))

conclude(
  "the contours are parallel lines of slope -1/2, at right angles to v, and the function rises along v. The one at ",
  "0.5 passes through (-5, 0) and (0, -2.5). In three dimensions there are two directions across v in which nothing ",
  "changes, so the contours are parallel planes with normal v."
)
