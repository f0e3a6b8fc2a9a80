test_that("the numbers asked for are compared", {
  expect_equal(select_k(acc$omics, k = 2:3)$k, 2:3)
})
