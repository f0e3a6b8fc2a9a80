#' Find the next distinct partitions of the patients
#'
#' Such as subtypes that lie under purity or immune content. Each has as many groups as there are subtypes, and is the
#' spectral clustering of the fused graph once the subtypes and the earlier alternatives are projected out. A cohort
#' always yields some, so check their stability. Choosing among them by survival makes that p-value too small.
#'
#' @inheritParams consensus_subtypes
#' @param n How many further partitions.
#' @return A data frame of `sample` and the factors `alternative_1` to `alternative_n`. Its attribute `summary` has a
#'   row for each: `stability`, `ari_with_subtypes`, the share of each omic that it explains, and the omics that it is
#'   `driven_by`.
#' @examples
#' acc <- example_cohort()
#' others <- alternative_subtypes(subtype_graph(acc$omics, k = 3), acc$omics)
#' attr(others, "summary")
#' @export
alternative_subtypes <- function(model, omics, n = 2, assays = NULL, batch = NULL) {
  found <- on_omics("alternative_subtypes", model, omics, assays, NULL, batch, n = n)
  partitions <- names(found) != "sample"
  found[partitions] <- lapply(found[partitions], factor)
  found
}
