#' Test every clinical column against the subtypes
#'
#' Numbers get the Kruskal-Wallis test. Categories get Fisher's test in a 2 by 2 table, and otherwise the chi-square
#' test, by permutation where an expected count is below 5.
#'
#' @inheritParams survival_test
#' @param columns By default all but survival.
#' @return A data frame: `variable`, `test`, `n`, `statistic`, `effect_size`, `p_value`, Benjamini and Hochberg's
#'   `p_adjusted`, and a `note` on columns that were not tested.
#' @examples
#' acc <- example_cohort()
#' clinical_association(subtype_nemo(acc$omics, k = 3), acc$clinical)
#' @export
clinical_association <- function(subtypes, clinical, columns = NULL, seed = 0) {
  evidence("clinical_association", subtypes, clinical = clinical_to_python(clinical), columns = columns, seed = seed)
}
