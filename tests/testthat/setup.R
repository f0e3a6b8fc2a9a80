withr::local_options(omicsub.quiet = TRUE, .local_envir = teardown_env())

acc <- example_cohort()
fit <- smmsn(acc$omics, k = 3)
patients <- merge(fit, acc$clinical, by = "sample")
outcome <- if (requireNamespace("survival", quietly = TRUE)) survival::Surv(patients$time, patients$event)

# Sixty features of 24 patients, who alternate between two subtypes. Reversing the features swaps the subtypes.
planted <- function(features = paste0("gene", 1:60), samples = paste0("P", 1:24)) {
  noise <- withr::with_seed(1, rnorm(60 * 24))
  matrix(noise + outer(rep(c(-2, 2), each = 30), rep(c(-1, 1), 12)), 60, dimnames = list(features, samples))
}

expect_planted <- function(subtypes) expect_equal(match(subtypes, unique(subtypes)), rep(1:2, 12))

# As bit64 stores them, with `plus` for digits that a double can't hold.
integer64 <- function(x, plus = 0) {
  x <- as.vector(x)
  low <- x %% 2^32 + plus
  words <- rbind(ifelse(is.na(x), 0, low), ifelse(is.na(x), 2^31, x %/% 2^32 %% 2^32))
  bytes <- as.raw(outer(256^(0:3), as.vector(words), function(place, word) word %/% place %% 256))
  structure(readBin(bytes, "double", length(x), endian = "little"), class = "integer64")
}

labelled <- function(x, labels = NULL, ...) {
  structure(x, labels = labels, ..., class = c("haven_labelled", "vctrs_vctr", typeof(x)))
}

in_new_session <- function(code, env = character()) {
  script <- withr::local_tempfile(lines = c("library(omicsub)", "options(omicsub.quiet = TRUE)", code))
  withr::local_envvar(c(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "", env))
  suppressWarnings(system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE, stderr = TRUE))
}
