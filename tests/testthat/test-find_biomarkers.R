test_that("candidates come back with their false discovery rates", {
  found <- find_biomarkers(fit, acc$omics, acc$clinical, top = 5, repeats = 1)
  expect_equal(found$p_adjusted, p.adjust(found$p_value, "BH"))
  expect_type(found$biomarker, "logical")
  expect_error(find_biomarkers(fit, acc$omics, acc$clinical, endpoint = "PFS"), "no progression-free survival")
})
