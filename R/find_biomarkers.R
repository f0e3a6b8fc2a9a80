#' Find features that tell the subtypes apart and predict survival
#'
#' A random forest ranks the features on six tenths of the patients. Each of the best splits the other four tenths at
#' its median, for a log-rank test.
#'
#' @inheritParams survival_test
#' @inheritParams smmsn
#' @param assays The omics to use; by default those that the fit used, or else all. A named entry, as in
#'   `c("cnv", rna = "tpm")`, picks one assay of a container in place of its first.
#' @param kinds The kind of some omics, as in `c(mrna = "counts")`; by default those of the fit, or else detected.
#' @param batch Each patient's batch, named by sample, or the name of a column of colData, whose shift is taken out of
#'   the values. By default those of the fit.
#' @param top How many candidates are tested.
#' @param repeats Over how many splits `frequency` is counted. The tests come from the first. In the others, the forest
#'   sees only the twentieth of the features that differ most between the subtypes there.
#' @param fdr The false discovery rate at which a candidate is a `biomarker`.
#' @param classifier A scikit-learn-style classifier with importances, made with reticulate, in the forest's place.
#' @return A data frame with a row per candidate: `omic`, `feature`, `importance`, `frequency` among the top over the
#'   splits, the `threshold` from which a value is high, the `hazard_ratio` of high against low, the permutation
#'   `p_value`, `p_adjusted`, and `biomarker`.
#' @examples
#' acc <- example_cohort()
#' head(find_biomarkers(subtype_nemo(acc$omics, k = 3), acc$omics, acc$clinical, top = 10, repeats = 2))
#' @export
find_biomarkers <- function(subtypes, omics, clinical, top = 50, repeats = 10, fdr = 0.05, classifier = NULL,
                            assays = NULL, kinds = NULL, time = NULL, event = NULL, seed = 0, endpoint = NULL,
                            batch = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  on_omics(
    "find_biomarkers", subtypes, omics, assays, kinds, batch,
    clinical = clinical_to_python(clinical), top = top, repeats = repeats, fdr = fdr, classifier = classifier,
    endpoint = endpoint, time = time, event = event, seed = seed,
    time_unit = time_unit, horizon = horizon, strata = strata
  )
}
