mood.test(c(1, 5, 9, 2, 2.5), c(3, 4, 4.5, 6))
mood.test(weight ~ group, droplevels(PlantGrowth[11:30, ]), alternative = "less")
c(pbirthday(1), pbirthday(23), pbirthday(400), pbirthday(88, 365, 3), pbirthday(5, 10, 4), pbirthday(25, 10, 3))
c(qbirthday(), qbirthday(0), qbirthday(1), qbirthday(0.5, 365, 3), qbirthday(0.99, 365, 10))
