test_that("the example has features in rows, and a clinical row for each patient", {
  expect_equal(dim(acc$omics$mrna), c(198, 79))
  expect_setequal(unlist(lapply(acc$omics, colnames)), acc$clinical$sample)
})
