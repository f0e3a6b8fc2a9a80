#' How often each subtype has gained or lost each region of the genome
#'
#' Segments are averaged in bins of 1 Mb. Genes are placed by cytoband, and a band is gained or lost in a patient if
#' more than half of its measured genes are.
#'
#' @inheritParams subtype_burden
#' @return A data frame with a row per `subtype`, `direction` and `region`, with its `chromosome` and its `position`
#'   along the genome: `n`, `frequency`, `frequency_rest`, Fisher's `p_value`, and `p_adjusted`.
#' @examples
#' acc <- example_cohort()
#' head(copy_number_table(subtype_graph(acc$omics, k = 3), acc$omics$cnv))
#' @export
copy_number_table <- function(subtypes, segments, threshold = 0.2) {
  on_alterations("copy_number_table", subtypes, NULL, segments, threshold = threshold)
}
