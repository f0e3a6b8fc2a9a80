#' Read one omic, as its source publishes it
#'
#' @param path A matrix as delimited text (compressed or not), GCT, Parquet, Excel or .h5ad; a MAF, SEG file or long
#'   table; a GEO series matrix; MaxQuant's protein groups; GISTIC's all_lesions; or the folder of a GDC download of one
#'   omic, with its sample sheet.
#' @param patients_in `"rows"` or `"columns"`: where a matrix has its patients. Needed only where the names don't tell.
#' @param decimal `"."` or `","`. Needed only where the numbers don't tell, as when all are like 1,234.
#' @param sheet The worksheet, where there are several.
#' @param layer The layer of a .h5ad file to read in place of `.X`.
#' @return A matrix of features by samples. Its attribute `notes` has the `source`, any `kind` that the format settles,
#'   and the rows and columns that were `left_out`. Fits and [check_inputs()] use it; subsetting drops it.
#'   A MAF of more than 25 million cells (genes times samples) is a sparse `dgCMatrix`: attach the Matrix package for
#'   its `rowSums()` and `t()`, or make it an ordinary matrix with `as.matrix()`.
#' @examples
#' folder <- system.file("python", "omicsub", "data", "acc", package = "omicsub")
#' read_omic(file.path(folder, "mrna.tsv.gz"))[1:3, 1:3]
#' @export
read_omic <- function(path, patients_in = NULL, decimal = NULL, sheet = NULL, layer = NULL) {
  call_python(
    "read_omic",
    path = path_to_python(path), patients_in = patients_in, decimal = decimal, sheet = sheet, layer = layer
  )
}
