#' The tables behind the figures of survival
#'
#' @param curves From [survival_curves()].
#' @param unit `"days"`, `"weeks"`, `"months"` or `"years"`: the unit to convert the times to, if their own is known.
#' @param times In the unit of `curves`. By default round numbers, which are the ticks of the figure's time axis.
#' @param ratios From [hazard_ratios()].
#' @return A data frame. `survival_steps()` starts each curve at time 0, and adds `time_label` and `survival_label`.
#'   `numbers_at_risk()` gives `subtype`, `time` and `n_risk`. `forest_table()` adds the `text` beside each term, and
#'   the `axis_label`, `axis_min` and `axis_max`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_graph(acc$omics, k = 2)
#' numbers_at_risk(survival_steps(survival_curves(fit, acc$clinical), "years"), c(0, 5))
#' forest_table(hazard_ratios(fit, acc$clinical, "age"))$text
#' @export
survival_steps <- function(curves, unit = NULL) {
  like_subtypes(call_python("survival_steps", curves = frame_to_python(curves), unit = unit), curves)
}
