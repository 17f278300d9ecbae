# The linear regressions of NIST's Statistical Reference Datasets (public domain), with their certified values.
# Each limit is the number of digits that exact arithmetic reaches once the design is rounded to doubles.
limit <- c(Norris = 14.1, Pontius = 13.5, NoInt1 = 14.7, NoInt2 = 15, Filip = 7.6, Longley = 14.6,
           Wampler1 = 15, Wampler2 = 13.2, Wampler3 = 15, Wampler4 = 15, Wampler5 = 15)
certified <- read.csv("certified.csv")
digits <- sapply(names(limit), function(name) {
  d <- read.csv(paste0(name, ".csv"))
  right <- certified$estimate[certified$dataset == name]
  model <- if (name == "Longley") y ~ . else if (startsWith(name, "NoInt")) y ~ x - 1 else
    y ~ poly(x, length(right) - 1, raw = TRUE)
  min(15, -log10(abs(coef(lm(model, d, tol = 1e-12)) / right - 1)))
})
writeLines(paste(names(limit), digits >= limit - 1))
