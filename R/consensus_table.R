#' @rdname embedding_table
#' @export
consensus_table <- function(subtypes) {
  like_subtypes(call_python("consensus_table", fit = fit_to_python(subtypes)), subtypes)
}
