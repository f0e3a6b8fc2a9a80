test_that("the cohort has the shape asked for", {
  cohort <- simulate_cohort(30, 50, subtypes = 2)
  expect_equal(dim(cohort$omics$omic1), c(50, 30))
  expect_equal(cohort$clinical$sample, colnames(cohort$omics$omic1))
})
