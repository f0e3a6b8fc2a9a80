test_that("the check shows the kinds, the overlap and the survival columns", {
  checked <- check_inputs(acc$omics, acc$clinical, assays = c("mrna", "mirna"), kinds = c(mirna = "as_is"))
  expect_equal(checked$omics[c("omic", "kind")], data.frame(omic = c("mirna", "mrna"), kind = c("as_is", "counts")))
  both <- length(intersect(colnames(acc$omics$mrna), colnames(acc$omics$mirna)))
  expect_equal(checked$overlap$patients[checked$overlap$have == "mirna, mrna, clinical"], both)
  expect_equal(checked$survival$events, sum(acc$clinical$event))
  expect_output(print(checked), "mrna: counts; 79 patients")
})

test_that("an outcome is refused as the batch", {
  skip_if_not_installed("MultiAssayExperiment")
  data("miniACC", package = "MultiAssayExperiment", envir = environment())
  expect_error(check_inputs(miniACC, batch = "vital_status"), "holds the outcome", class = "omicsub_error")
})
