#' Read omics and clinical data as their sources publish them
#'
#' `read_omic()` takes delimited text (compressed or not), GCT, MAF, Parquet, Excel and .h5ad files, and the layouts
#' of cBioPortal, Firehose and Xena. `read_study()` takes the folder of a cBioPortal study, or a .h5mu file.
#'
#' @param path The file or folder.
#' @param patients_in `"rows"` or `"columns"`: where the file has its patients. Needed only where the names don't tell.
#' @param decimal `"."` or `","`. Needed only where the numbers don't tell, as when all are like 1,234.
#' @param sheet The worksheet, where there are several.
#' @param sample The column that names the patients; by default one with a usual name for it, or else the first.
#' @return `read_omic()` returns a matrix of features by samples. `read_clinical()` returns a data frame with a
#'   `sample` column; overall survival under other usual names is added as `time` (in days) and `event`.
#'   `read_study()` returns a list of `omics` and `clinical`.
#' @examples
#' folder <- system.file("python", "omicsub", "data", "acc", package = "omicsub")
#' read_omic(file.path(folder, "mrna.tsv.gz"))[1:3, 1:3]
#' head(read_clinical(file.path(folder, "clinical.csv")))
#' @export
read_omic <- function(path, patients_in = NULL, decimal = NULL, sheet = NULL) {
  call_python("read_omic", path = path_to_python(path), patients_in = patients_in, decimal = decimal, sheet = sheet)
}

#' @rdname read_omic
#' @export
read_clinical <- function(path, sample = NULL, decimal = NULL, sheet = NULL) {
  call_python("read_clinical", path = path_to_python(path), sample = sample, decimal = decimal, sheet = sheet)
}

#' @rdname read_omic
#' @export
read_study <- function(path) {
  call_python("read_study", path = path_to_python(path))
}

#' The example cohort: adrenocortical carcinoma
#'
#' 92 tumours from TCGA (Zheng et al. 2016, Cancer Cell 29:723-736), exported from MultiAssayExperiment's `miniACC`
#' under its licence, Artistic-2.0. Many patients lack one or more omics.
#'
#' @return A list of `omics` (five matrices of features by samples) and `clinical` (`sample`, `time` in days, `event`,
#'   `age`, `sex`, `stage`, `radiation`, and the study's own `published_subtype`).
#' @examples
#' acc <- example_cohort()
#' vapply(acc$omics, dim, integer(2))
#' @export
example_cohort <- function() {
  call_python("example_cohort")
}

#' Limit omics to coding or non-coding features
#'
#' @inheritParams smmsn
#' @param keep `"coding"` or `"noncoding"`.
#' @param regions Each feature's region, named by feature, of which "CDS", "coding", "protein_coding", "exon" and
#'   "splice site" are coding. By default it is read from PCAWG's element names. Features of unknown region are left
#'   out.
#' @return A list of matrices, for a fit on those features alone.
#' @examples
#' elements <- c("gc19_pc.cds::gencode::TP53::ENSG00000141510", "enhancers::chr1:100-900::NA::NA")
#' keep_features(list(mutation = matrix(0:1, 2, 3, dimnames = list(elements, c("a", "b", "c")))), "coding")
#' @export
keep_features <- function(omics, keep, regions = NULL, assays = NULL) {
  omics <- omics_to_python(omics, assays)
  call_python("keep_features", omics = omics, keep = keep, regions = regions_to_python(regions))
}

regions_to_python <- function(regions) if (!is.null(regions)) vector_to_python(unlist(regions))
