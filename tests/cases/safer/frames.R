# Where R would pool two groups, lose a value or a label, or ignore a condition.
d <- data.frame(group = factor(c("a", "b")), n = 1:2)
cat(tryCatch(nrow(subset(d, group = "a")), error = function(e) "stops"), "\n")
cat(tryCatch(nrow(transform(d, n * 2)), error = function(e) "stops"), "\n")
cat(as.character(rbind(d, list("c", 3L))$group), "\n")
cat(rownames(rbind(d["n"], total = 3L)), "\n")
cat(lengths(split(1:2, list(c("a.b", "a"), c("c", "b.c")), drop = TRUE)), "\n")
