# Exports the built-in data sets from GNU R: run `Rscript data/export.R` at the project's root.
# Each set becomes data/PACKAGE/SET.rda with its types and attributes as they are; index.rs lists them for the
# compiler, titles.tsv names them for `data()`, and SOURCES.md credits them.

packages <- c(
  "datasets", "MASS", "boot", "carData", "faraway", "glmnet", "ISLR", "ISLR2", "lars", "lmtest", "pls", "quantreg"
)
largest_bytes <- 500e3
# Shipped in spite of its size, as a textbook's lab needs it.
large_but_kept <- "NCI60"
# Large, and in no script that we know of.
left_out <- c("GSSvocab", "mayonnaise", "CoxExample")

is_plain <- function(x) {
  if (isS4(x) || is.function(x) || is.environment(x)) return(FALSE)
  !is.list(x) || all(vapply(unclass(x), is_plain, NA))
}

# The Source section of the help page, or failing that its References, on one line.
credit <- function(pages, object) {
  tagged <- function(page, tag) page[vapply(page, attr, "", "Rd_tag") == tag]
  page <- Find(function(page) object %in% unlist(tagged(page, "\\alias")), pages)
  section <- c(tagged(page, "\\source"), tagged(page, "\\references"))
  if (length(section) == 0) return("The package's authors")
  lines <- capture.output(tools::Rd2txt(section[[1]], fragment = TRUE, options = list(underline_titles = FALSE)))
  paragraphs <- strsplit(trimws(paste(trimws(lines), collapse = "\n")), "\n\n")[[1]]
  gsub("|", "/", gsub("\\s+", " ", paste(head(paragraphs, 2), collapse = " ")), fixed = TRUE)
}

# One row of the index, or NULL for a set that is not shipped.
export_set <- function(set, package, pages) {
  objects <- new.env()
  data(list = set, package = package, envir = objects)
  if (set %in% left_out || length(objects) == 0 || !is_plain(as.list(objects))) return(NULL)
  path <- file.path("data", package, paste0(set, ".rda"))
  compression <- if (set %in% large_but_kept) "xz" else "gzip"
  save(list = ls(objects), envir = objects, file = path, compress = compression, compression_level = 9, version = 2)
  if (file.size(path) > largest_bytes && !set %in% large_but_kept) {
    unlink(path)
    return(NULL)
  }
  data.frame(package, set, objects = paste(ls(objects), collapse = " "), source = credit(pages, c(set, ls(objects))[1]))
}

export_package <- function(package) {
  unlink(file.path("data", package), recursive = TRUE)
  dir.create(file.path("data", package))
  items <- data(package = package)$results[, "Item"]
  sets <- unique(sub(".*\\((.*)\\)", "\\1", items))
  do.call(rbind, lapply(sets, export_set, package, tools::Rd_db(package)))
}

source_table <- function(package, index) {
  about <- packageDescription(package)
  rows <- index[index$package == package, ]
  c("", sprintf("## %s %s (%s)", package, about$Version, about$License), "", "| Set | Source |", "| --- | --- |",
    sprintf("| `%s` | %s |", rows$set, rows$source))
}

index <- do.call(rbind, lapply(packages, export_package))
writeLines(
  c("// Written by export.R: the package, the set and the objects in it.", "[",
    sprintf('    set!("%s", "%s", "%s"),', index$package, index$set, index$objects), "]"),
  "data/index.rs"
)
listed <- as.data.frame(data(package = packages)$results)
shipped <- paste(listed$Package, sub(".*\\((.*)\\)", "\\1", listed$Item)) %in% paste(index$package, index$set)
write.table(
  listed[shipped, c("Package", "Item", "Title")], "data/titles.tsv",
  sep = "\t", quote = FALSE, row.names = FALSE, col.names = FALSE
)
writeLines(
  c("# Sources of the data sets", "", "Written by `export.R`. Each source is quoted from the set's help page.",
    unlist(lapply(packages, source_table, index))),
  "data/SOURCES.md"
)
