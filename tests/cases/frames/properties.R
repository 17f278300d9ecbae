# Laws that hold for any data frame, tried on random ones with ties and gaps.
set.seed(20)
random_frame <- function(n) data.frame(
  key = sample(c(1:4, NA), n, replace = TRUE),
  group = factor(sample(letters[1:3], n, replace = TRUE), letters[1:4]),
  value = round(rnorm(n), 1),
  id = seq_len(n)
)
same_cells <- function(a, b) identical(unname(as.list(a)), unname(as.list(b)))
laws <- replicate(25, {
  d <- random_frame(sample(2:30, 1))
  e <- random_frame(sample(1:10, 1))
  rows <- sample(nrow(d), replace = TRUE)
  cut <- sample(nrow(d), 1)
  joined <- merge(d, e, by = "key", all = TRUE)
  changed <- d
  changed[unique(rows), c("value", "key")] <- d[unique(rows), c("key", "value")]
  sums <- aggregate(value ~ group, d, sum)
  c(
    split_and_unsplit = same_cells(unsplit(split(d, d$group), d$group), d),
    cut_and_rbind = same_cells(rbind(head(d, cut), tail(d, -cut)), d),
    rows_like_vectors = same_cells(d[rows, ], lapply(d, `[`, rows)) && !anyDuplicated(rownames(d[rows, ])),
    assign_then_read = identical(changed$key[rows], d$value[rows]),
    inner_join_size = nrow(merge(d, e, by = "key")) == sum(sapply(d$key, function(key) sum(e$key %in% key))),
    outer_join_keeps_all = all(d$id %in% joined$id.x, e$id %in% joined$id.y),
    table_counts_all = sum(table(d$key, d$group, useNA = "ifany")) == nrow(d),
    margins_agree = all(marginSums(xtabs(~ id + group, d), 2) == table(d$group)),
    sums_agree = isTRUE(all.equal(sums$value, as.vector(na.omit(c(tapply(d$value, d$group, sum)))))),
    factor_keeps_values = identical(as.numeric(as.character(factor(d$value))), d$value),
    cut_covers_range = !anyNA(cut(d$value, 4))
  )
})
print(apply(laws, 1, all))
