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
