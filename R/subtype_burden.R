#' Compare the subtypes' mutation burden and fraction of the genome altered
#'
#' Give mutations, segments or both. `burden_table()` has each patient's values. A MAF's variants and a SEG's segments
#' are read from its path or its data frame; the matrix that [read_omic()] makes of it has only genes or bins.
#'
#' @inheritParams survival_test
#' @param mutations One omic: a MAF, or a matrix of genes by samples in which a value above 0 is a mutation.
#' @param segments One omic: a SEG table, or a matrix of bins, cytobands or genes by samples, with log2 ratios, GISTIC's
#'   calls or whole copy numbers. Only chromosomes 1 to 22 are used.
#' @param threshold The log2 ratio above which, or below minus which, there is a gain or a loss. Calls need none.
#' @return A data frame with a row per `measure`, with its `unit`, and `subtype`: `n`, `median` and quartiles. `p_value`
#'   is the Kruskal-Wallis test across all subtypes, and `p_rest` Wilcoxon's of this one against the rest.
#'   `burden_table()` gives `sample`, `subtype`, `measure`, `unit` and `value`. The burden is a count, not a rate.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_graph(acc$omics, k = 3)
#' subtype_burden(fit, segments = acc$omics$cnv)
#' head(burden_table(fit, segments = acc$omics$cnv))
#' @export
subtype_burden <- function(subtypes, mutations = NULL, segments = NULL, threshold = 0.2) {
  on_alterations("subtype_burden", subtypes, mutations, segments, threshold = threshold)
}
