#' Read a table with one row per patient
#'
#' @param path Delimited text, Parquet or Excel. The tables of cBioPortal, Xena and Firehose are read as they are, and
#'   so is the GDC's clinical.tsv, or its folder, with the follow_up.tsv beside it.
#' @param sample The column that names the patients; by default one with a usual name for it, or else the first.
#' @inheritParams read_omic
#' @return A data frame with a `sample` column. Overall survival under other usual names is copied to `time` (in days,
#'   where its unit is known) and `event`, unless the table uses these names for something else. Results on the
#'   table are then in days too.
#' @examples
#' head(read_clinical(system.file("python", "omicsub", "data", "acc", "clinical.csv", package = "omicsub")))
#' @export
read_clinical <- function(path, sample = NULL, decimal = NULL, sheet = NULL) {
  call_python("read_clinical", path = path_to_python(path), sample = sample, decimal = decimal, sheet = sheet)
}
