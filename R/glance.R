#' @rdname summary.omicsub_fit
#' @export
glance.omicsub_fit <- function(x, ...) {
  call_python("overview", fit = record_to_python(x))
}
