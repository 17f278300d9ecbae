# Tests on counts, with exact and simulated p-values.
set.seed(1)
(test <- chisq.test(table(mtcars$vs, mtcars$am)))
test$stdres
chisq.test(c(a = 20, b = 15, c = 25), p = c(1, 1, 2), rescale.p = TRUE)
chisq.test(mtcars$cyl, mtcars$gear, simulate.p.value = TRUE, B = 200)
fisher.test(mtcars$vs, mtcars$am)
fisher.test(mtcars$cyl, mtcars$carb)
mcnemar.test(mtcars$vs, mtcars$am)
binom.test(c(682, 243), p = 3 / 4)
poisson.test(c(11, 23), c(800, 3011))
prop.test(42, 100, 0.3, "greater")
prop.test(c(15, 25), c(50, 60))
prop.test(c(83, 90, 129, 70), c(86, 93, 136, 82))
# Property: the network algorithm agrees with the hypergeometric sum when an empty row hides a two by two table.
for (round in 1:20) {
  counts <- matrix(rpois(4, 6) + 1, 2)
  stopifnot(all.equal(fisher.test(rbind(counts, 0))$p.value, fisher.test(counts)$p.value))
}
