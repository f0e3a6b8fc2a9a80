test_that("each method runs on the patients that it can take", {
  expect_equal(benchmark_methods(acc$omics, 3, methods = c("snf", "mcca"), each_omic = FALSE)$n, c(43, 92))
})
