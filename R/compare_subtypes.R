#' Put several labelings side by side
#'
#' @param labelings A named list of fits, or of labels named by sample.
#' @inheritParams survival_test
#' @param known Established subtypes: a column of `clinical`, or labels named by sample.
#' @return A data frame with a row per `labeling`: `n`, `k`, `sizes`, the survival `p_value`, the associated clinical
#'   variables, and for the known labels and every labeling its `ari_<name>`, `nmi_<name>` and matched
#'   `accuracy_<name>`.
#' @examples
#' acc <- example_cohort()
#' fits <- list(two = subtype_nemo(acc$omics, k = 2), three = subtype_nemo(acc$omics, k = 3))
#' compare_subtypes(fits, acc$clinical, known = "published_subtype")
#' @export
compare_subtypes <- function(labelings, clinical = NULL, known = NULL, time = NULL, event = NULL, seed = 0,
                             endpoint = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  call_python(
    "compare_subtypes",
    labelings = labelings_to_python(labelings), clinical = clinical_to_python(clinical),
    known = labels_to_python(known), endpoint = endpoint, time = time, event = event, seed = seed,
    time_unit = time_unit, horizon = horizon, strata = strata
  )
}
