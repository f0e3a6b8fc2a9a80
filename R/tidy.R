#' @rdname summary.omicsub_fit
#' @export
tidy.omicsub_fit <- function(x, ...) {
  chkDots(...)
  like_subtypes(call_python("sizes", fit = list(assignments = labels_to_python(x))), x)
}
