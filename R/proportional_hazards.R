#' Test whether each hazard ratio stays the same over time
#'
#' Grambsch and Therneau's test of scaled Schoenfeld residuals against Kaplan-Meier time, for the model of
#' [hazard_ratios()]. It approximates the score test of `survival::cox.zph()`, and its p-values are not the same.
#'
#' @inheritParams hazard_ratios
#' @return A data frame with a row per `term`: the chi-square `statistic`, `p_value` and Holm's `p_adjusted`. A small
#'   p-value means that the ratio changes; [restricted_mean_survival()] does not assume otherwise.
#' @examples
#' acc <- example_cohort()
#' proportional_hazards(subtype_graph(acc$omics, k = 2), acc$clinical, "age")
#' @export
proportional_hazards <- function(subtypes, clinical, covariates = NULL, reference = NULL, time = NULL, event = NULL,
                                 endpoint = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  on_survival(
    "proportional_hazards", subtypes, clinical, endpoint, time, event,
    covariates = covariates, reference = reference, time_unit = time_unit, horizon = horizon, strata = strata
  )
}
