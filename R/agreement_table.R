#' How patients move between several labelings
#'
#' The table behind the alluvial plot. A flow is the patients who share their subtype in every labeling.
#'
#' @inheritParams compare_subtypes
#' @return A data frame with a row per `labeling` and `flow`: its `n` patients, their `subtype` there as text (missing
#'   if they have none), and the flow's `start` and `end` when that labeling's patients are stacked by subtype.
#' @examples
#' agreement_table(list(a = c(1, 1, 2, 2), b = c("x", "x", "x", "y")))
#' @export
agreement_table <- function(labelings) {
  flows <- call_python("agreement_table", labelings = labelings_to_python(labelings))
  structure(flows, colours = stored_colours(follow_levels(labelings[[1]])))
}
