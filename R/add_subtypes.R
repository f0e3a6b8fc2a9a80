#' Write subtypes into colData
#'
#' @param x A MultiAssayExperiment or a SummarizedExperiment.
#' @inheritParams survival_test
#' @param name The new column. The confidence, if there is one, goes into `<name>_confidence`.
#' @param overwrite Whether to replace columns of those names.
#' @return `x`, with the new columns; missing for patients without a subtype.
#' @examplesIf requireNamespace("MultiAssayExperiment", quietly = TRUE)
#' data(miniACC, package = "MultiAssayExperiment")
#' table(add_subtypes(miniACC, subtype_nemo(miniACC, k = 3))$subtype)
#' @export
add_subtypes <- function(x, subtypes, name = "subtype", overwrite = FALSE) {
  patients <- SummarizedExperiment::colData(x)
  found <- subtypes_for(as_frame(patients)[0], subtypes)
  columns <- c(subtype = name, confidence = paste0(name, "_confidence"))[names(found)]
  if (!overwrite && any(columns %in% names(patients))) {
    abort(sprintf("colData already has a column '%s': choose another `name`, or set `overwrite`.", name))
  }
  patients[columns] <- as.list(found)
  SummarizedExperiment::colData(x) <- patients
  x
}
