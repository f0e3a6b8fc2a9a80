test_that("each ratio is written out", {
  found <- forest_table(hazard_ratios(published, acc$clinical, "age"))
  expect_equal(as.numeric(sub(" .*", "", found$text)), signif(found$hazard_ratio, 3))
})
