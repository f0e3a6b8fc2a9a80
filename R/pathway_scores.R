#' Each patient's ssGSEA score for each gene set
#'
#' The scores are divided by the range of them all, as in GSVA's ssgsea.
#'
#' @inheritParams smmsn
#' @inheritParams pathway_enrichment
#' @return A data frame of `sample` and a column per gene set. Compare patients within a column, not one column with
#'   another.
#' @examples
#' pathway_scores(example_cohort()$omics)[1:3, 1:3]
#' @export
pathway_scores <- function(omics, gene_sets = NULL, omic = NULL, min_size = 5, assays = NULL, kinds = NULL,
                           batch = NULL) {
  call_python(
    "pathway_scores",
    omics = omics_to_python(omics, assays), gene_sets = gene_sets_to_python(gene_sets), omic = omic,
    min_size = min_size, kinds = named_list(kinds), batch = batch_to_python(batch, omics)
  )
}
