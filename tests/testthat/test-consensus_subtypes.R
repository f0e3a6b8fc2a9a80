test_that("planted subtypes stay together in every refit", {
  found <- consensus_subtypes(named, discovery, resamples = 8)
  together <- outer(found$labels$subtype, found$labels$subtype, "==")
  expect_equal(mean(abs(found$matrix - together), na.rm = TRUE), 0)
  expect_equal(found$labels$subtype, named$subtype[match(rownames(found$matrix), named$sample)])
  expect_output(print(found), "PAC: 0.000.*Basal")
})
