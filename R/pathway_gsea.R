#' Ranked gene set enrichment analysis for each subtype
#'
#' Genes are ranked by their t statistics against the other patients, and p-values come from random sets of genes, as in
#' fgsea. Genes of one pathway are correlated, so a set can be significant between arbitrary groups too: confirm it on
#' the patients' [pathway_scores()].
#'
#' @inheritParams pathway_enrichment
#' @inheritParams survival_test
#' @return A data frame with a row per `subtype` and `pathway`, the strongest first: its measured `size`, the enrichment
#'   score `es`, the normalised `nes`, `p_value`, `p_adjusted` within the subtype, and the `leading_edge`.
#' @examples
#' acc <- example_cohort()
#' head(pathway_gsea(subtype_graph(acc$omics, k = 3), acc$omics)[c("subtype", "pathway", "nes", "p_adjusted")])
#' @export
pathway_gsea <- function(subtypes, omics, gene_sets = NULL, omic = NULL, min_size = 5, assays = NULL, kinds = NULL,
                         batch = NULL, seed = 0) {
  on_omics(
    "pathway_gsea", subtypes, omics, assays, kinds, batch,
    gene_sets = gene_sets_to_python(gene_sets), omic = omic, min_size = min_size, seed = seed
  )
}
