#' Test whether survival differs between subtypes
#'
#' The log-rank test, with a permutation p-value that stays valid for small subtypes and unequal follow-up (Heinze,
#' Gnant and Schemper 2003). `pairwise_survival()` tests each pair of subtypes.
#'
#' @param subtypes A fit, a data frame with `sample` and `subtype`, or any labels named by sample.
#' @param clinical A data frame, a path, a `Surv` with names, or a container such as a MultiAssayExperiment for its
#'   table of samples. Patients are named by a column such as `sample` or `patient_id`, or else by the row names.
#'   Labelled columns count by their labels, and lengths of time by their own unit.
#' @param endpoint `"OS"`, `"PFS"`, `"DFS"`, `"DSS"`, `"PFI"`, `"DFI"`, `"RFS"` or `"EFS"`. By default a `Surv` column,
#'   overall survival, the columns `time` and `event`, or the table's only endpoint.
#' @param time,event The columns of time and status, if they are not named as cBioPortal, Xena or the GDC name them. The
#'   status may be 0/1, 1/2, TRUE/FALSE, Alive/Dead or 1:DECEASED. A `Surv` column is named as `time` alone.
#' @param time_unit The unit of the time column: `"days"`, `"weeks"`, `"months"` or `"years"`. By default the one that
#'   the table states; or days, if a tenth of the times are above 365.
#' @param horizon In years. Patients who were followed for longer are censored there.
#' @param strata Columns of `clinical`, such as the centre. Patients are compared only within their stratum, and those
#'   who have none are left out.
#' @param max_permutations Drawing stops sooner once the p-value is precise. By default 100,000 (fewer above 500
#'   patients), and 20,000 for each pair.
#' @param seed The seed of the random draws.
#' @return A data frame: `n`, `events`, `statistic`, `df`, the permutation `p_value` with its 95% interval, the
#'   chi-square `p_chisq`, and `permutations`; for pairs also `subtype`, `other` and Holm's `p_adjusted`. `endpoint`,
#'   `time_column` and `event_column` say what was tested. The attribute `left_out` has the reason for each
#'   patient who was left out.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' survival_test(fit, acc$clinical)
#' pairwise_survival(fit, acc$clinical)
#' @export
survival_test <- function(subtypes, clinical, time = NULL, event = NULL, max_permutations = NULL, seed = 0,
                          endpoint = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  on_survival(
    "survival_test", subtypes, clinical, endpoint, time, event,
    max_permutations = max_permutations, seed = seed, time_unit = time_unit, horizon = horizon, strata = strata
  )
}
