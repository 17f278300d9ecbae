# Regular expressions in the extended, Perl and fixed syntaxes.
words <- c(a = "Sepal.Length", b = "petal width", c = NA, d = "x12 [cm]")
grep("^[[:upper:]]", words, value = TRUE)
grep("PETAL", words, ignore.case = TRUE, invert = TRUE)
grepl(".", words, fixed = TRUE)
gsub("[][ .]+", "_", words)
gsub("\\b(\\w)", "\\U\\1", words, perl = TRUE)
sub("a|ab", "-", "abc")
gsub("b*", "X", "abc")
strsplit(c("a b", " a", "", NA), " ")
strsplit("a1b22c", "(?<=[0-9])(?=[a-z])", perl = TRUE)
regexpr("a+", c("baa", NA, "x"))
gregexpr("(?<first>a)(b)?", "aab", perl = TRUE)
regmatches(words, regexec("([a-z]+)([0-9]+)?", words))[-3]
x <- c("one two", "3", "β four")
regmatches(x, gregexpr("[a-z]+", x), invert = TRUE)
regmatches(x, regexpr("[a-z]+", x)) <- c("1", "4")
x
glob2rx("data_?*.csv")

# Splitting at a separator and joining with it gives the text back.
set.seed(2)
texts <- replicate(100, paste(c(sample(c("a", "β", ".", " "), 12, TRUE), "z"), collapse = ""))
all(sapply(strsplit(texts, ".", fixed = TRUE), paste, collapse = ".") == texts)
identical(gsub("[.]", "", texts), gsub(".", "", texts, fixed = TRUE))
