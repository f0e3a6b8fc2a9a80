some <- acc$omics[c("mrna", "mutation")]
subtypes <- function(omics, ...) {
  found <- subtype_nemo(omics, 3, ...)
  found$confidence[order(found$sample)]
}
expected <- subtypes(some)

test_that("data frames, tibble-like tables, sparse and logical matrices and paths all give the same", {
  skip_if_not_installed("Matrix")
  without_row_names <- data.frame(gene = rownames(some$mrna), some$mrna, row.names = NULL, check.names = FALSE)
  path <- withr::local_tempfile()
  write.table(some$mrna, path)
  expect_equal(subtypes(list(mrna = as.data.frame(some$mrna), mutation = some$mutation > 0)), expected)
  sparse <- Matrix::Matrix(some$mutation, sparse = TRUE)
  expect_equal(subtypes(list(mrna = without_row_names, mutation = sparse)), expected)
  expect_equal(subtypes(list(mrna = path, mutation = some$mutation)), expected)
  expect_equal(read_omic(path), some$mrna, tolerance = 1e-6, ignore_attr = "notes")
})

test_that("a missing integer is missing", {
  counts <- acc$omics$mirna
  counts[1:5, 1] <- NA
  integers <- counts
  storage.mode(integers) <- "integer"
  expect_equal(subtypes(integers), subtypes(counts))
})

test_that("bad omics are named", {
  expect_error(subtype_nemo(lapply(some, t), 3), "'mrna' looks transposed")
  text <- some$mrna
  text["MAPK14", 2] <- "failed"
  expect_error(subtype_nemo(list(rna = text), 3), "'rna' has text .* 'failed' in row 'MAPK14', column 'TCGA-OR-A5J2'")
  expect_error(subtype_nemo(list(a = 1:3), 3), "'a' must be a matrix")
  expect_error(subtype_nemo(some, 3, assays = "rna"), "assays names 'rna'")
})

test_that("a MultiAssayExperiment is read through its sampleMap, and written back to", {
  skip_if_not_installed("MultiAssayExperiment")
  rna <- cbind(some$mrna, some$mrna[, 1] * 0.5, rev(some$mrna[, 2]) * 9)
  owners <- c(colnames(some$mrna), colnames(some$mrna)[1:2])
  colnames(rna) <- c(paste0("run", seq_len(ncol(rna) - 1)), paste0(owners[2], "-11A"))
  map <- rbind(
    data.frame(assay = "mrna", primary = owners, colname = colnames(rna)),
    data.frame(assay = "mutation", primary = colnames(some$mutation), colname = colnames(some$mutation))
  )
  layers <- list(reversed = rna[, rev(seq_len(ncol(rna)))], tpm = rna)
  experiment <- SummarizedExperiment::SummarizedExperiment(layers, checkDimnames = FALSE)
  colnames(experiment) <- colnames(rna)
  mae <- suppressWarnings(MultiAssayExperiment::MultiAssayExperiment(
    list(mrna = experiment, mutation = some$mutation), data.frame(acc$clinical, row.names = "sample"),
    map[rev(seq_len(nrow(map))), ]
  ))
  found <- subtype_nemo(mae, 3, assays = c(mrna = "tpm", "mutation"))
  expect_equal(found$confidence[order(found$sample)], expected)
  dropped <- summary(found)$dropped
  expect_setequal(dropped$name[dropped$axis == "sample"], utils::tail(colnames(rna), 2))
  expect_message(subtype_nemo(mae, 3), "Using 'reversed', the first of mrna's assays")
  expect_equal(predict(found, mae)$subtype, found$subtype)

  written <- add_subtypes(mae, found)
  expect_equal(written$subtype, found$subtype[match(rownames(MultiAssayExperiment::colData(mae)), found$sample)])
  expect_error(add_subtypes(written, found), "already has a column")
  expect_equal(survival_test(found, mae), survival_test(found, acc$clinical), ignore_attr = TRUE)
})

test_that("miniACC works as it is, with its own clinical columns", {
  skip_if_not_installed("MultiAssayExperiment")
  data(miniACC, package = "MultiAssayExperiment", envir = environment())
  found <- subtype_nemo(miniACC, 3, assays = "RNASeq2GeneNorm", batch = "gender")
  expect_setequal(found$sample, colnames(some$mrna))
  expect_equal(survival_test(found, miniACC)$statistic, survival_test(found, acc$clinical)$statistic)
})

test_that("Entrez ids are names, in row names or in a first column", {
  for (ids in list(1:60, 99998L + 0:59)) {
    file <- capture.output(write.csv(data.frame(entrez = ids, planted()), row.names = FALSE))
    found <- subtype_nemo(read.csv(text = file, row.names = 1), 2)
    forms <- list(read.csv(text = file, row.names = 1), read.csv(text = file), planted(as.double(ids)))
    for (omic in forms) expect_equal(predict(found, omic[60:1, ])$subtype, found$subtype)
  }
})

test_that("features without names are counted from 1, and never meet ids", {
  omic <- planted(NULL)
  found <- subtype_nemo(as.data.frame(omic), 2)
  best <- subtype_markers(found, omic)[1, ]
  expect_equal(best$mean, mean(omic[as.integer(best$feature), found$subtype == best$subtype]), tolerance = 1e-5)
  expect_equal(predict(found, omic)$subtype, found$subtype)
  expect_error(predict(found, as.data.frame(omic)[60:1, ]), class = "omicsub_input_error")
})

test_that("an omic's columns keep their meaning, or are refused by name", {
  counts <- round(2^(planted() + 30))
  counts[1, 1] <- NA
  expected <- subtypes(counts)
  frame <- function(columns) list2DF(c(list(gene = rownames(counts)), columns))
  expect_equal(subtypes(frame(lapply(as.data.frame(counts), integer64))), expected)
  expect_equal(subtypes(structure(integer64(counts), dim = dim(counts), dimnames = dimnames(counts))), expected)
  coded <- lapply(as.data.frame(replace(counts, 1, -9)), labelled, c(Failed = -9), na_values = -9)
  expect_equal(subtypes(frame(coded)), expected)
  expect_error(subtypes(frame(c(coded, list(run = Sys.Date() + 1:60)))), "Column 'run' of omic 'omic1' is a Date")
})

test_that("the column that identifies the features names them", {
  values <- data.frame(gene = rownames(some$mrna), some$mrna, row.names = NULL, check.names = FALSE)
  for (first in list(list(X = seq_len(nrow(values))), list(chr = 1L), list(gene_type = "lncRNA"))) {
    expect_equal(subtypes(list(mrna = cbind(first, values), mutation = some$mutation)), expected)
  }
})
