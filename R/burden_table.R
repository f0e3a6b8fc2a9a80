#' @rdname subtype_burden
#' @export
burden_table <- function(subtypes, mutations = NULL, segments = NULL, threshold = 0.2) {
  on_alterations("burden_table", subtypes, mutations, segments, threshold = threshold)
}
