#' @rdname heatmap_table
#' @export
violin_table <- function(subtypes, omics, features = NULL, top = 9, assays = NULL, kinds = NULL, batch = NULL) {
  on_omics("violin_table", subtypes, omics, assays, kinds, batch, features = features_to_python(features), top = top)
}
