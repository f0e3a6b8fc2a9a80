test_that("the sitrep shows the Python and the device", {
  expect_output(report <- omicsub_sitrep(), "torch")
  expect_match(report[["device"]], "^(cpu|cuda)$")
})

test_that("a broken backend shows its real cause", {
  broken <- withr::local_tempdir()
  writeLines("raise ImportError('the library is too old')", file.path(broken, "pandas.py"))
  output <- in_new_session("example_cohort()", c(PYTHONPATH = broken))
  expect_match(paste(output, collapse = " "), "backend could not start.*the library is too old")
})

test_that("a fit can be interrupted, and the session goes on", {
  skip_on_os("windows")
  output <- in_new_session(c(
    "omics <- example_cohort()$omics",
    "invisible(capture.output(omicsub_sitrep()))",
    "system(sprintf('(sleep 1.5; kill -INT %d)', Sys.getpid()), wait = FALSE)",
    "writeLines(tryCatch(class(smmsn(omics, 3, restarts = 300))[1], interrupt = function(signal) 'interrupted'))",
    "writeLines(format(nrow(subtype_nemo(omics, 3))))"
  ))
  expect_equal(utils::tail(output, 2), c("interrupted", "92"))
})
