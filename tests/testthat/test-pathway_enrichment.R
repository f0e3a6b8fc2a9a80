test_that("the p-value is the hypergeometric's", {
  sets <- list(first = rownames(acc$omics$mrna)[1:40], lone = "TP53")
  row <- pathway_enrichment(fit, acc$omics, sets)[1, ]
  expect_equal(row$p_value, phyper(row$overlap - 1, 40, 158, row$markers, lower.tail = FALSE))
})
