# Fits each formula of tests/data/r-results.tsv with lm, and writes R's cases, rank and RSS beside it.
# From the project's root: Rscript tests/renew_r_results.R FOLDER-OF-REFERENCE-DATA
folder <- commandArgs(trailingOnly = TRUE)[1]
file <- "tests/data/r-results.tsv"
results <- read.delim(file, quote = "", colClasses = "character")
for (i in seq_len(nrow(results))) {
  data <- read.csv(file.path(folder, paste0(results$data[i], ".csv")))
  results[i, c("n", "rank", "rss")] <- tryCatch({
    m <- suppressWarnings(lm(as.formula(results$formula[i]), data))
    c(nobs(m), m$rank, format(sum(deviance(m)), digits = 13))
  }, error = function(e) rep("error", 3))
}
write.table(results, file, sep = "\t", quote = FALSE, row.names = FALSE)
