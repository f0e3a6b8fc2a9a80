test_that("each method runs on the patients that it can take", {
  expect_equal(benchmark_methods(acc$omics, 3, methods = c("snf", "mcca"), each_omic = FALSE)$n, c(43, 92))
})

test_that("batches reach the fits", {
  batch <- setNames(rep(1:2, each = 12), paste0("P", 1:24))
  shifted <- planted() + outer(rep(c(50, -50), 30), batch)
  known <- setNames(rep(1:2, 12), names(batch))
  expect_equal(benchmark_methods(shifted, 2, methods = "graph", known = known, batch = batch)$ari_known, 1)
})
