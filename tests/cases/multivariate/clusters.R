# Distances, trees and k-means, with ties.
x <- rbind(a = c(1, 0, NA, 4), b = c(0, 0, 2, -1), c = c(3, 1, 1, 0))
for (method in c("euclidean", "max", "manhattan", "canberra", "binary", "minkowski")) print(dist(x, method, p = 3))
d <- dist(head(USArrests, 5))
print(d, diag = TRUE, upper = TRUE, digits = 3); dist(1:3, diag = TRUE); dist(1); as.matrix(dist(1:3)); as.dist(cor(cars))
for (method in c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")) {
  tree <- hclust(dist(iris[1:60, 1:2], "manhattan"), method)
  cat(method, tree$order, "\n", sum(tree$merge * 1:118), tail(tree$height, 3), "\n")
}
tree <- hclust(d)
tree; tree$merge; cutree(tree, 2:3); cutree(tree, h = 50); cophenetic(tree)
nested <- as.dendrogram(tree)
nested; nested[[1]]; str(nested); labels(nested); order.dendrogram(rev(nested)); attr(nested, "midpoint")
labels(reorder(nested, 5:1)); cut(nested, 50)$lower; as.hclust(nested)$height
set.seed(1)
kmeans(head(USArrests, 8), 3)
for (algorithm in c("Hartigan-Wong", "Lloyd", "MacQueen")) for (k in c(1, 2, 5, 12)) {
  fit <- kmeans(iris[1:4], k, iter.max = 50, algorithm = algorithm, nstart = 1 + k %% 2)
  cat(algorithm, fit$size, fit$iter, fit$tot.withinss, round(fit$betweenss, 6), "\n")
}
fit <- kmeans(cars, cars[c(1, 50), ])
fit$centers; head(fitted(fit), 2)
for (method in c("binary", "canberra")) print(suppressWarnings(c(dist(rbind(c(1, 0, Inf), c(1, 1, 1)), method))))
