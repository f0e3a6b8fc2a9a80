test_that("the regions' shares sum to 1", {
  regions <- setNames(rep(c("CDS", "enhancer"), 99), rownames(acc$omics$mrna))
  expect_equal(sum(omics_importance(fit, acc$omics, by = "region", regions = regions)$importance), 1)
})
