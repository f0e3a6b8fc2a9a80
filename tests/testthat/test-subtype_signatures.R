test_that("signatures go in one direction and don't overlap", {
  found <- subtype_signatures(alternating, planted(), size = 10, direction = "down")
  expect_in(found$feature[found$subtype == "B"], paste0("gene", 1:30))
  expect_equal(found$rank, rep(1:10, 2))
})
