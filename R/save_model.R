#' Share a model as a file
#'
#' The file holds arrays, JSON and their checksum, with no sample names, and opens in R, Python and the shell. To keep a
#' whole fit with its patients' subtypes, use [saveRDS()].
#'
#' @param fit A fit, or a panel from [subtype_panel()].
#' @param path The model's file.
#' @param overwrite Whether to replace an existing file.
#' @return `save_model()` returns `path` invisibly. `load_model()` returns a panel, or a fit with no rows, for
#'   [predict()][predict.omicsub_fit].
#' @examples
#' acc <- example_cohort()
#' path <- save_model(subtype_nemo(acc$omics, k = 3), tempfile(fileext = ".omicsub"))
#' head(predict(load_model(path), acc$omics))
#' @export
save_model <- function(fit, path, overwrite = FALSE) {
  model <- live_model(fit_details(fit)$model)
  call_python("save_model", model = model, path = path_to_python(path), overwrite = overwrite)
  invisible(path)
}
