#' The tables behind the figures of the patients' arrangement
#'
#' @inheritParams survival_test
#' @param omics With them, the silhouette is measured on the weighted omics, which also stand in where labels have no
#'   latent space. In a model's own space it is far too high.
#' @return A data frame. `embedding_table()` has each patient's `pc1` and `pc2` in the fit's latent space, and its
#'   `silhouette` width in the stated `silhouette_space`. `consensus_table()` has, for each pair of up to 400 patients,
#'   the `probability` under this one fit that they share a subtype; [consensus_subtypes()] resamples.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_graph(acc$omics, k = 3)
#' head(embedding_table(fit, acc$omics))
#' head(consensus_table(fit))
#' @export
embedding_table <- function(subtypes, omics = NULL) {
  omics <- omics_to_python(omics, fit = subtypes)
  like_subtypes(call_python("embedding_table", fit = fit_to_python(subtypes, "embedding"), omics = omics), subtypes)
}
