test_that("a planted set is enriched in its subtype, and the Hallmark sets are the default", {
  found <- pathway_gsea(alternating, list(mrna = planted()), list(late = paste0("gene", 41:55)))
  expect_equal(setNames(sign(found$nes), found$subtype), c(A = -1, B = 1))
  expect_match(quietly(pathway_gsea(published, acc$omics["mrna"]))$pathway, "^HALLMARK_")
})
