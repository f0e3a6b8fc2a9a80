#' @rdname summary.omicsub_fit
#' @export
augment.omicsub_fit <- function(x, data = NULL, ...) {
  chkDots(...)
  if (is.null(data)) {
    return(data.frame(sample = x$sample, .subtype = x$subtype, .confidence = x$confidence))
  }
  data <- as_frame(data)
  found <- subtypes_for(data, x)
  data[paste0(".", names(found))] <- found
  data
}
