test_that("the choice of a study's files is reported, and can be changed", {
  folder <- withr::local_tempdir()
  write_omic <- function(omic, name) {
    write.table(data.frame(Hugo_Symbol = rownames(omic), omic), file.path(folder, name), sep = "\t", row.names = FALSE)
  }
  write_omic(planted(), "data_mrna_seq_v2_rsem.txt")
  write_omic(planted()[, 1:12], "data_mrna_agilent_microarray.txt")
  write_omic(planted()[1:40, ], "data_rppa.txt")
  expect_match(check_inputs(read_study(folder)$omics)$omics$source[1], "data_mrna_seq_v2_rsem.txt")
  chosen <- read_study(folder, files = c(mrna = "data_mrna_agilent_microarray.txt", protein = NA))
  expect_equal(lapply(chosen$omics, dim), list(mrna = c(60, 12)))
  expect_equal(check_inputs(folder, assays = "protein")$omics$omic, "protein")
})
