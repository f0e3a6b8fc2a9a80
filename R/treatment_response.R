#' Compare treated and untreated patients within each subtype
#'
#' @inheritParams survival_test
#' @param treatment The column of `clinical` that tells who was treated.
#' @param treated The value that means treated, unless the column is yes/no, TRUE/FALSE or 0/1.
#' @return A data frame with a row per subtype: the treatment's `hazard_ratio`, the permutation `p_value`, Holm's
#'   `p_adjusted`, and `p_interaction`, the likelihood-ratio test that the effect differs by subtype.
#' @examples
#' acc <- example_cohort()
#' known <- acc$clinical[!is.na(acc$clinical$radiation), ]
#' treatment_response(setNames(known$published_subtype, known$sample), known, "radiation")
#' @export
treatment_response <- function(subtypes, clinical, treatment, treated = NULL, time = NULL, event = NULL, seed = 0,
                               endpoint = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  on_survival(
    "treatment_response", subtypes, clinical, endpoint, time, event,
    treatment = treatment, treated = treated, seed = seed, time_unit = time_unit, horizon = horizon, strata = strata
  )
}
