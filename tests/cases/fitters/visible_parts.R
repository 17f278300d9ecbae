# What a fit keeps for the methods that R lacks does not show.
ridge <- MASS::lm.ridge(mpg ~ wt + hp, mtcars, lambda = 1)
names(attributes(ridge))
str(ridge)
unclass(ridge)
suppressMessages(library(lars))
names(attributes(lars(as.matrix(mtcars[2:4]), mtcars$mpg)))
