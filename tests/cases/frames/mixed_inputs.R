# The first argument with names labels the lines, be it a vector or a matrix.
grid <- matrix(1:2, 1, dimnames = list(NULL, c("left", "right")))
pair <- c(low = 5, high = 6)
rbind(pair, grid)
cbind(t(grid), pair)
# A matrix with a class is still summarised by column.
summary(data.frame(id = 1:3, scores = I(matrix(c(2, 4, 9, 1, 1, 7), 3))))
summary(I(matrix(1:6, 3)))
suppressWarnings(var(PlantGrowth))
sprintf("%.2f", trees[1, ])
cat(knitr::kable(data.frame(`Pr(>|t|)` = 0.5, check.names = FALSE)), sep = "\n")
