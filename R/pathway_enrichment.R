#' Gene sets that are over-represented among each subtype's markers
#'
#' The background is the measured genes.
#'
#' @inheritParams find_biomarkers
#' @param gene_sets A named list of gene vectors, or a GMT file; by default MSigDB's 50 Hallmark sets. Symbols, aliases,
#'   Entrez and Ensembl ids match each other.
#' @param omic By default the gene expression, or the protein if there is none, going by the omics' names and kinds.
#' @param top The most markers (false discovery rate up to 0.05) to take in each direction.
#' @param min_size The fewest measured genes that a set needs.
#' @return A data frame with a row per subtype, `direction` and `pathway`: `overlap`, `fold_enrichment`, the
#'   hypergeometric `p_value`, `p_adjusted`, and the overlapping `genes`.
#' @examples
#' acc <- example_cohort()
#' sets <- list(cell_cycle = c("CCNB1", "CCNE1", "CCNE2", "CDK1", "CHEK1", "FOXM1", "PCNA"))
#' pathway_enrichment(subtype_nemo(acc$omics, k = 3), acc$omics, sets)
#' @export
pathway_enrichment <- function(subtypes, omics, gene_sets = NULL, omic = NULL, top = 200, min_size = 5,
                               assays = NULL, kinds = NULL, batch = NULL) {
  on_omics(
    "pathway_enrichment", subtypes, omics, assays, kinds, batch,
    gene_sets = gene_sets_to_python(gene_sets), omic = omic, top = top, min_size = min_size
  )
}
