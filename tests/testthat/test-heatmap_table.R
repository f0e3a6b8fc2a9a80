test_that("features are given by omic or as a table, under the named tracks", {
  clinical <- data.frame(sample = names(alternating), stage = c("II", "I", "IV"))
  omics <- list(rna = planted())
  found <- heatmap_table(alternating, omics, clinical, list(rna = "gene7"), tracks = "stage")
  expect_equal(unique(found$feature), c("stage", "gene7"))
  expect_equal(found$value[!found$track], unname(planted()["gene7", found$sample[!found$track]]), tolerance = 1e-6)
  table <- data.frame(omic = "rna", feature = "gene7")
  expect_equal(heatmap_table(alternating, omics, clinical, table, tracks = "stage"), found)
})
