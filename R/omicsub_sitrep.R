#' Show the Python, versions and device in use
#'
#' With no Python configured, the first call to any function has reticulate provide one. To use your own, set the
#' environment variable `RETICULATE_PYTHON` before that call. `options(omicsub.quiet = TRUE)` hides the progress bar.
#'
#' @return Invisibly, the named character vector that is shown. If the backend can't start, it has the cause.
#' @examples
#' omicsub_sitrep()
#' @export
omicsub_sitrep <- function() {
  python <- tryCatch(unlist(call_python("sitrep")), omicsub_error = function(cause) {
    c(python = if (reticulate::py_available()) reticulate::py_exe() else "none", problem = conditionMessage(cause))
  })
  report <- c(
    R = as.character(getRversion()),
    reticulate = as.character(utils::packageVersion("reticulate")),
    RETICULATE_PYTHON = Sys.getenv("RETICULATE_PYTHON", "(not set)"),
    python
  )
  writeLines(paste(format(names(report)), report))
  invisible(report)
}
