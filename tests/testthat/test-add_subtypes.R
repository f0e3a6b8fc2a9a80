test_that("subtypes are joined to an experiment's columns by name", {
  skip_if_not_installed("SummarizedExperiment")
  experiment <- SummarizedExperiment::SummarizedExperiment(list(acc$omics$mrna[, 79:1]))
  written <- add_subtypes(experiment, fit, "group")
  expect_equal(written$group, fit$subtype[match(colnames(experiment), fit$sample)])
  expect_error(add_subtypes(written, fit, "group"), "already has a column")
})
