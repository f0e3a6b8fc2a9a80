counts <- round(2^(planted() + 6))
rna <- function(omic, ...) subtype_nemo(omic, 2, ...)$confidence
samples <- data.frame(run = rep(1:2, each = 12), row.names = colnames(counts))

test_that("edgeR's, limma's and tximport's lists are one omic, alone or among others", {
  made <- function(class, ...) methods::setClass(class, contains = "list", where = new.env())(list(...))
  containers <- list(
    made("DGEList", counts = counts, samples = samples),
    structure(list(E = counts, weights = counts * 0 + 1, targets = samples), class = "EList"),
    list(abundance = counts[, 24:1], counts = counts, length = counts * 0 + 1000, countsFromAbundance = "no")
  )
  for (container in containers) {
    expect_equal(suppressMessages(rna(container)), rna(counts))
    expect_equal(suppressMessages(rna(list(a = container, b = planted()))), rna(list(a = counts, b = planted())))
  }
  expect_equal(rna(list(a = containers[[3]]), assays = c(a = "abundance")), rna(counts[, 24:1]))
  expect_equal(rna(containers[[1]], batch = "run"), rna(counts, batch = setNames(samples$run, rownames(samples))))
})

test_that("classes built on SummarizedExperiment, and an ExpressionSet, give their main assay", {
  skip_if_not_installed("SummarizedExperiment")
  experiment <- SummarizedExperiment::SummarizedExperiment(list(counts = counts, mu = counts * 0))
  derived <- methods::setClass("DESeqDataSet", contains = "SummarizedExperiment", where = new.env())(experiment)
  expect_message(expect_equal(rna(derived), rna(counts)), "Using 'counts'")
  expect_equal(rna(Biobase::ExpressionSet(counts)), rna(counts))
})

test_that("an unknown container is refused, with the omic's name and the way out", {
  made <- function(class) methods::setClass(class, methods::representation(x = "list"), where = new.env())()
  expect_error(rna(list(rna = counts, cnv = made("RaggedExperiment"))), "'cnv' .* RaggedExperiment: .*qreduceAssay")
  expect_error(rna(made("Other")), "'omic1' .* not Other: take its matrix out", class = "omicsub_input_error")
  expect_error(rna(list(rna = counts), assays = c(rna = "tpm")), "can't pick 'tpm'")
})
