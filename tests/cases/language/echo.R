options(echo = TRUE)
# A comment and a blank line are shown too.

x <- c(1,
  2) # to the end of the line
x; x + 1
options(prompt = "R> ", continue = ". ")
if (TRUE)
  3
options(echo = FALSE)
x
options(echo = TRUE)
# The end.
