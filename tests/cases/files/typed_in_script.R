# The console's input is the script itself.
x <- scan()
1 2 3
4 5

x
y <- scan(n = 2); print("the rest of the line runs first")
7
8
y
trial <- scan(what = list(city = "", cases = 0))
Beijing 126
Shanghai 908

str(trial)
d <- read.table(stdin(), header = TRUE, nrows = 2)
a b
1 2
3 4
d
read.table(stdin())
"not R" 1

readLines(n = 1)
it's (only text
words <- function() scan(what = "", quiet = TRUE)
words()
p q

matrix(scan(nlines = 1, sep = ","), 1)
1,2
