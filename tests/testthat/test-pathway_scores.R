test_that("a planted set scores higher in its subtype", {
  scores <- pathway_scores(list(mrna = planted()), list(`late genes` = paste0("gene", 41:55)))
  by_subtype <- split(scores$`late genes`, alternating[scores$sample])
  expect_gt(min(by_subtype$B), max(by_subtype$A))
})
