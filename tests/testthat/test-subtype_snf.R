test_that("SNF finds planted subtypes", {
  expect_planted(subtype_snf(list(rna = planted()), 2, neighbors = 8)$subtype)
})
