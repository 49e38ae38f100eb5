# Prints R's milliseconds for each line of timed.txt, on simulated data: the median of five runs.
# Run it in this folder.
suppressMessages(library(dplyr))
set.seed(1)
n <- 1e6
x <- rnorm(n); y <- runif(n); k <- sample(100, n, TRUE); l <- x > 0
s <- paste("word", k); f <- factor(s); id <- paste0("id", sample(1e9, n))
for (source in readLines("timed.txt")) {
  taken <- replicate(5, system.time(eval(str2lang(source)), gcFirst = FALSE)[["elapsed"]])
  cat(round(1000 * median(taken)), source, "\n")
}
