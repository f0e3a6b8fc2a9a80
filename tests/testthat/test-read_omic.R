test_that("what the reader left out, and the source, reach the check and the fit", {
  path <- withr::local_tempfile(fileext = ".csv")
  write.csv(data.frame(gene = rownames(planted()), gene_type = "coding", planted()), path, row.names = FALSE)
  omic <- unserialize(serialize(read_omic(path), NULL))
  expect_equal(omic, planted(), tolerance = 1e-6, ignore_attr = "notes")
  expect_equal(check_inputs(omic)$omics, check_inputs(path)$omics)
  expect_equal(summary(subtype_nemo(omic, 2))$dropped$name, "gene_type")
  expect_output(print(omic), basename(path))
})

test_that("a MAF is one matrix, from a file or as a data frame", {
  maf <- data.frame(
    Hugo_Symbol = c("TP53", "KRAS", "TP53"), Tumor_Sample_Barcode = c("P1", "P2", "P3"),
    Variant_Classification = "Missense_Mutation", called = as.Date("2020-01-01")
  )
  write.table(maf, path <- withr::local_tempfile(fileext = ".maf"), sep = "\t", row.names = FALSE)
  expect_equal(attr(read_omic(path), "notes")$kind, "mutation")
  shape <- function(omic) check_inputs(omic)$omics[c("kind", "patients", "features")]
  expect_equal(shape(maf), shape(read_omic(path)))
})

test_that("a large MAF comes back sparse, and goes in again with its notes", {
  maf <- data.frame(
    Hugo_Symbol = paste0("G", 1:5001), Tumor_Sample_Barcode = paste0("P", 1:5001), Variant_Classification = "Missense"
  )
  path <- withr::local_tempfile(fileext = ".maf")
  write.csv(maf, path, row.names = FALSE)
  omic <- read_omic(path)
  expect_s4_class(omic, "dgCMatrix")
  expect_equal(as.matrix(omic[c("G7", "G8"), c("P7", "P9")]), rbind(G7 = c(P7 = 1, P9 = 0), G8 = 0))
  expect_equal(omic_to_python(omic, "maf", NA)$notes$kind, "mutation")
})
