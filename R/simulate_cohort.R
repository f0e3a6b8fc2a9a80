#' Simulate a cohort with planted subtypes
#'
#' Unit noise, in which a tenth of each omic's features shift with the subtype.
#'
#' @param patients How many to simulate.
#' @param features The number of features in each omic.
#' @param subtypes The number of equal subtypes, or each one's share.
#' @param effect The standard deviation of the shifts, for all omics or for each; 0 gives pure noise.
#' @inheritParams survival_test
#' @return A list of `omics` (matrices of features by samples) and `clinical`: `sample`, the planted `subtype`, and a
#'   `time` and `event` whose hazard doubles with each subtype.
#' @examples
#' head(simulate_cohort(30)$clinical)
#' @export
simulate_cohort <- function(patients = 120, features = c(400, 200), subtypes = 3, effect = 1, seed = 0) {
  call_python(
    "simulate_cohort",
    patients = patients, features = as.list(features), subtypes = subtypes, effect = effect, seed = seed
  )
}
