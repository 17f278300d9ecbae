# Cutting one string many times gives what cutting its characters does, in any order of positions.
set.seed(2)
for (alphabet in list(letters, c(letters, "\u00e9", "\u4e2d"))) {
  characters <- c(letters, sample(alphabet, 200, TRUE))
  text <- paste(characters, collapse = "")
  first <- sample(-3:235, 300, TRUE)
  last <- first + sample(-1:9, 300, TRUE)
  cut <- function(from, to) paste(characters[seq_along(characters) >= from & seq_along(characters) <= to], collapse = "")
  print(identical(substring(text, first, last), mapply(cut, first, last)))
  found <- gregexpr("[aeiou]", text)
  print(all(found[[1]] == which(characters %in% c("a", "e", "i", "o", "u"))))
  print(identical(regmatches(text, found)[[1]], characters[found[[1]]]))
}
