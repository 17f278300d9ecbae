# Non-central distributions, and the attributes that results keep.
signif(c(pt(1, 5, 2), qt(0.9, 5, 2), pchisq(3, 2, 4), pf(2, 3, 9, 4), ptukey(3.5, 3, 20), qtukey(0.95, 3, 20)), 6)
pnorm(matrix(1:4, 2))
dnorm(0, c(a = 1, b = 2))
pchisq(0, df = 0, ncp = 0:2)
