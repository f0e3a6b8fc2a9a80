#' Each subtype's mean time without an event, up to a horizon
#'
#' Unlike a hazard ratio, the difference between two subtypes keeps its meaning when their curves cross.
#'
#' @inheritParams hazard_ratios
#' @param horizon In years. By default the last time at which every subtype's curve is known.
#' @return A data frame with a row per subtype: `rmst` with its 95% interval; the `difference` from the `reference` with
#'   its interval, `p_value` and Holm's `p_adjusted`; `tau`, where the means end; and the `time_unit` of all these.
#' @examples
#' acc <- example_cohort()
#' restricted_mean_survival(subtype_graph(acc$omics, k = 2), acc$clinical, horizon = 5)
#' @export
restricted_mean_survival <- function(subtypes, clinical, horizon = NULL, reference = NULL, time = NULL, event = NULL,
                                     endpoint = NULL, time_unit = NULL) {
  on_survival(
    "restricted_mean_survival", subtypes, clinical, endpoint, time, event,
    horizon = horizon, reference = reference, time_unit = time_unit
  )
}
