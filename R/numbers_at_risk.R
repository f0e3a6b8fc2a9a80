#' @rdname survival_steps
#' @export
numbers_at_risk <- function(curves, times = NULL) {
  like_subtypes(call_python("numbers_at_risk", curves = frame_to_python(curves), times = times), curves)
}
