#' List the features that put one patient in its subtype rather than the runner-up
#'
#' A contribution is the feature's difference from the average training patient, times the model's mean slope in that
#' feature on the way from there to this patient (integrated gradients). It describes the model, and not a cause of the
#' disease. Correlated features share their effect.
#'
#' @param model A fit, a panel, or a model from [load_model()].
#' @param omics The patient's omics, alone or in a cohort, as [predict()][predict.omicsub_fit] takes them.
#' @param sample The patient's name; or its column, where patients have no names.
#' @param n How many features to list; by default all that were measured.
#' @param assays The omics to use; by default those that the fit used.
#' @inheritParams predict.omicsub_fit
#' @inheritParams survival_test
#' @return A data frame, the largest first: `omic`, `feature`, its `value` as given, its `contribution` to the
#'   probability of `subtype` less that of `runner_up`, and its `z_score` after the model's preprocessing.
#' @examples
#' acc <- example_cohort()
#' explain_subtype(subtype_graph(acc$omics, k = 3), acc$omics, "TCGA-OR-A5J1", n = 5)
#' @export
explain_subtype <- function(model, omics, sample, n = NULL, rescale = NULL, assays = NULL, adjust = NULL,
                            feature_map = NULL, seed = 0) {
  if (length(sample) != 1 || is.na(sample)) abort("`sample` must name one patient.")
  on_new_patients(
    "explain_subtype", model, omics, rescale, assays, adjust, feature_map,
    sample = as.vector(sample), n = n, seed = seed
  )
}
