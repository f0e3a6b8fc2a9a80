#' @rdname survival_test
#' @export
pairwise_survival <- function(subtypes, clinical, time = NULL, event = NULL, max_permutations = NULL, seed = 0,
                              endpoint = NULL, time_unit = NULL, horizon = NULL, strata = NULL) {
  on_survival(
    "pairwise_survival", subtypes, clinical, endpoint, time, event,
    max_permutations = max_permutations, seed = seed, time_unit = time_unit, horizon = horizon, strata = strata
  )
}
