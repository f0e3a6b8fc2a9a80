#' @rdname survival_curves
#' @export
survival_summary <- function(subtypes, clinical, years = c(1, 3, 5), time_unit = NULL, time = NULL, event = NULL,
                             endpoint = NULL, horizon = NULL) {
  on_survival(
    "survival_summary", subtypes, clinical, endpoint, time, event,
    years = years, time_unit = time_unit, horizon = horizon
  )
}
