test_that("the flows are the cells of the cross table", {
  flows <- agreement_table(list(a = alternating, b = replace(alternating, 1:4, "B")))
  expect_equal(flows$n[flows$labeling == "a"], c(10, 2, 12))
  expect_equal(flows$subtype[flows$labeling == "b"], c("A", "B", "B"))
})
