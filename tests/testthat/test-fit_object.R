test_that("a version 1 fit still opens whole", {
  saved <- readRDS(test_path("fixtures", "v1-fit.rds"))
  expect_equal(predict(saved$fit, acc$omics["mrna"]), saved$answers, tolerance = 1e-3)
  expect_equal(glance(saved$fit)$n, 79)
  expect_equal(nrow(summary(saved$fit)$embedding), 79)
  attr(saved$fit, "omicsub")$version <- 99L
  expect_error(predict(saved$fit, acc$omics), "newer omicsub")
})
