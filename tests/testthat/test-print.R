test_that("a fit and a part of one print", {
  expect_output(print(fit), "SMMSN: 3 subtypes of 92 patients")
  expect_output(print(fit[1:2, c("sample", "subtype")]), "TCGA")
})
