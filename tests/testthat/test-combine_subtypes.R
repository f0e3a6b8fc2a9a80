test_that("the majority's partition is taken", {
  combined <- combine_subtypes(list(a = alternating, b = rev(alternating), c = replace(alternating, 1, "B")))
  expect_planted(combined$subtype[match(names(alternating), combined$sample)])
  expect_equal(levels(combined$subtype), c("1", "2"))
})
