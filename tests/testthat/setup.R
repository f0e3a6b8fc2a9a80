withr::local_options(omicsub.quiet = TRUE, .local_envir = teardown_env())

acc <- example_cohort()
fit <- smmsn(acc$omics, k = 3)
patients <- merge(fit, acc$clinical, by = "sample")

in_new_session <- function(code, env = character()) {
  script <- withr::local_tempfile(lines = c("library(omicsub)", code))
  withr::local_envvar(c(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "", env))
  suppressWarnings(system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE, stderr = TRUE))
}
