test_that("a MAF's variants and a SEG's segments count, from a data frame or a file", {
  found <- burden_table(alternating, maf, seg)
  value <- function(sample, measure) found$value[found$sample == sample & found$measure == measure]
  expect_equal(c(value("P1", "mutation_burden"), value("P2", "fraction_gained")), c(3, 0.3), tolerance = 1e-4)
  paths <- file.path(withr::local_tempdir(), c("variants.maf", "segments.seg"))
  Map(write.table, list(maf, seg), paths, sep = "\t", row.names = FALSE)
  expect_equal(burden_table(alternating, paths[1], paths[2]), found)
  expect_error(burden_table(alternating, acc$omics), "takes one omic")
})
