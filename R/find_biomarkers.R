#' Find features that tell the subtypes apart and predict survival
#'
#' A random forest ranks the features on six tenths of the patients. Each of the best splits the other four tenths at
#' its median, for a log-rank test.
#'
#' @inheritParams survival_test
#' @inheritParams smmsn
#' @param top How many candidates are tested.
#' @param repeats Over how many splits `frequency` is counted. The tests come from the first.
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
                            assays = NULL, kinds = NULL, time = NULL, event = NULL, seed = 0, endpoint = NULL) {
  on_omics(
    "find_biomarkers", subtypes, omics, assays, kinds,
    clinical = clinical_to_python(clinical), top = top, repeats = repeats, fdr = fdr, classifier = classifier,
    endpoint = endpoint, time = time, event = event, seed = seed
  )
}
