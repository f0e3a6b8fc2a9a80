#' @rdname subtype_snf
#' @export
subtype_nemo <- function(omics, k = NULL, seed = 0, neighbors = NULL, assays = NULL, kinds = NULL, batch = NULL,
                         adjust = NULL) {
  fit_method("nemo", omics, k, assays, kinds, batch, adjust, list(seed = seed, neighbors = neighbors))
}
