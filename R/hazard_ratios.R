#' Hazard ratios of the subtypes, adjusted for covariates
#'
#' @inheritParams survival_test
#' @param covariates Columns of `clinical`, such as age and stage. Patients who lack one are left out.
#' @param reference The subtype that the others are compared with; by default the first.
#' @return A data frame with a row per term of the Cox model: `hazard_ratio`, its 95% interval and `p_value`. Every row
#'   also has the model's `concordance`, the `concordance_added` by the subtypes to the covariates alone, and
#'   `p_subtype`, the likelihood-ratio test of that addition.
#' @examples
#' acc <- example_cohort()
#' hazard_ratios(subtype_nemo(acc$omics, k = 3), acc$clinical, c("age", "sex"))
#' @export
hazard_ratios <- function(subtypes, clinical, covariates = NULL, reference = NULL, time = NULL, event = NULL,
                          endpoint = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  on_survival(
    "hazard_ratios", subtypes, clinical, endpoint, time, event,
    covariates = covariates, reference = reference, time_unit = time_unit, horizon = horizon, strata = strata
  )
}
