test_that("the coding features are kept", {
  regions <- setNames(rep(c("CDS", "enhancer"), 99), rownames(acc$omics$mrna))
  expect_equal(rownames(keep_features(acc$omics["mrna"], "coding", regions)$mrna), names(which(regions == "CDS")))
})
