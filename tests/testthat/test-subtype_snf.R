test_that("SNF finds planted subtypes", {
  expect_planted(subtype_snf(list(rna = planted()), 2, neighbors = 8)$subtype)
})

test_that("the baselines show no omic weights", {
  expect_false("omic_weights" %in% names(summary(subtype_snf(planted(), 2))))
})
