test_that("kinds and batches are passed on", {
  batch <- setNames(acc$clinical$sex, acc$clinical$sample)
  steps <- summary(subtype_nemo(acc$omics, 3, kinds = c(mirna = "continuous"), batch = batch))$preprocessing
  expect_equal(steps$kind[steps$omic == "mirna"], "continuous")
  expect_match(steps$steps, "2 batches centred")
})
