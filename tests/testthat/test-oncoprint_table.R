test_that("variant classes survive, and the gene that differs comes first", {
  found <- oncoprint_table(alternating, maf)
  expect_equal(unique(found$gene), c("TP53", "TTN"))
  expect_equal(c(table(found$alteration[found$gene == "TP53"])), c(`Multi-hit` = 1, Nonsense = 11, `Wild type` = 12))
  expect_equal(unique(oncoprint_table(alternating, maf, genes = "TTN")$gene), "TTN")
})
