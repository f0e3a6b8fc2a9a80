#' @rdname survival_steps
#' @export
forest_table <- function(ratios) {
  like_subtypes(call_python("forest_table", ratios = frame_to_python(ratios)), ratios)
}
