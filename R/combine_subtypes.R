#' Merge several methods' labels into one partition
#'
#' By k-means on their indicator columns. The labelings need not have the same patients.
#'
#' @inheritParams compare_subtypes
#' @param k The number of subtypes; by default the median of the labelings' numbers.
#' @return A data frame: `sample`, `subtype` (largest first), `confidence`, and `prob_1` to `prob_k`. A probability is
#'   the mean, over the labelings that have the patient, of the share of its group there that is in that subtype.
#' @examples
#' acc <- example_cohort()
#' head(combine_subtypes(list(graph = subtype_graph(acc$omics, k = 3), nemo = subtype_nemo(acc$omics, k = 3))))
#' @export
combine_subtypes <- function(labelings, k = NULL) {
  like_subtypes(call_python("combine_subtypes", labelings = labelings_to_python(labelings), k = k), NULL)
}
