# For each species of iris, how well do the petals' length and width predict the sepals' length, and their width?
# Twelve plots: the path of the coefficients and the cross-validated error, for 2 targets and 3 species.
folders <- c(file.path(dirname(sub("--file=", "", commandArgs())), ".."), "..", "scripts")
source(Find(file.exists, file.path(folders, "helpers.R")))
library(lars)
set.seed(8)
results <- NULL
for (species in levels(iris$Species)) {
  flowers <- iris[iris$Species == species, ]
  petals <- as.matrix(flowers[c("Petal.Length", "Petal.Width")])
  par(mfrow = c(2, 2), oma = c(0, 0, 2, 0), mar = c(4.5, 4.5, 4.5, 4))
  for (target in c("Sepal.Length", "Sepal.Width")) {
    path <- lars(petals, flowers[[target]], type = "lar")
    plot(path)
    errors <- cv.lars(petals, flowers[[target]], type = "lar", mode = "fraction", index = 0:20 / 20)
    title(target)
    results <- rbind(results, data.frame(
      species, target,
      first = names(path$actions[[1]]),
      R2 = round(max(path$R2), 2),
      cv.mean.only = round(errors$cv[1], 3),
      cv.best = round(min(errors$cv), 3)
    ))
  }
  mtext(species, outer = TRUE, font = 2)
}
print(results, row.names = FALSE)

best <- results[which.max(results$R2), ]
others <- results[results$species != "setosa", ]
conclude(
  "the petals say little about the sepals of setosa, with R2 at most ", max(results$R2[results$species == "setosa"]),
  ". In the other two species R2 runs from ", min(others$R2), " to ", best$R2, " (", best$target, " of ", best$species,
  "). There the first predictor to enter is ", toString(unique(others$first[others$target == "Sepal.Length"])),
  " for the sepals' length, and ", toString(unique(others$first[others$target == "Sepal.Width"])), " for their width."
)
