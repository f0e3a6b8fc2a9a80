#' @rdname summary.omicsub_fit
#' @export
glance.omicsub_fit <- function(x, ...) {
  chkDots(...)
  call_python("overview", fit = fit_to_python(x, "k_evidence"))
}
