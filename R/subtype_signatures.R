#' Choose each subtype's strongest markers, so that no feature serves two subtypes
#'
#' A feature that is significant (false discovery rate up to 0.05) in several subtypes goes to the one where its effect
#' is largest.
#'
#' @inheritParams subtype_markers
#' @param size The most features for each subtype and omic.
#' @param direction `"up"` or `"down"`: whether to take the features that a subtype has more of, or less.
#' @return The chosen rows of [subtype_markers()], with each one's `rank` in its signature.
#' @examples
#' acc <- example_cohort()
#' signatures <- subtype_signatures(subtype_graph(acc$omics, k = 3), acc$omics["mrna"], size = 5)
#' split(signatures$feature, signatures$subtype)
#' @export
subtype_signatures <- function(subtypes, omics, size = 100, direction = "up", covariates = NULL, assays = NULL,
                               kinds = NULL, batch = NULL) {
  on_omics(
    "subtype_signatures", subtypes, omics, assays, kinds, batch,
    size = size, direction = direction, covariates = adjust_to_python(covariates, omics, "covariates")
  )
}
