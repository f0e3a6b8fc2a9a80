test_that("a planted gain is found where it is", {
  found <- copy_number_table(alternating, seg)
  expect_equal(found$frequency[found$subtype == "B" & found$direction == "gain"][1:10], rep(1:0, c(3, 7)))
})
