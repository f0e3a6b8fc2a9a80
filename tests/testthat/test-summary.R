test_that("the summary shows its tables", {
  expect_output(print(summary(fit)), "omic_weights")
})
