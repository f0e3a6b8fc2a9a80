#' Kaplan-Meier tables, and median and x-year survival
#'
#' @inheritParams survival_test
#' @param years When to read off the survival.
#' @return A data frame with a row per subtype and time, or per subtype. Intervals are 95% and those of
#'   `survival::survfit()`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' head(survival_curves(fit, acc$clinical))
#' survival_summary(fit, acc$clinical, years = 5)
#' @export
survival_curves <- function(subtypes, clinical, time = NULL, event = NULL, endpoint = NULL, time_unit = NULL,
                            horizon = NULL) {
  on_survival(
    "survival_curves", subtypes, clinical, endpoint, time, event,
    time_unit = time_unit, horizon = horizon
  )
}
