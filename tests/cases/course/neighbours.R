library(class)
set.seed(4)
train <- sample(150, 60)
for (k in c(1, 2, 6)) print(table(knn(iris[train, 1:2], iris[-train, 1:2], iris$Species[train], k = k), iris$Species[-train]))
knn(iris[train, 1:4], iris[c(71, 84, 134), 1:4], iris$Species[train], k = 7, l = 5, prob = TRUE)
table(knn.cv(iris[1:2], iris$Species, k = 4), iris$Species)
table(knn1(iris[train, 1:2], iris[-train, 1:2], iris$Species[train]), iris$Species[-train])
# Ties were broken with as many draws as R uses.
runif(1)
