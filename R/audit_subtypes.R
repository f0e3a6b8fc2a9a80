#' Test subtypes against sex, batch and other confounders
#'
#' The checks are sex, batch, site, purity, depth, mutation burden and the pattern of missing assays. Sex, batch, site
#' and purity come from clinical columns with a usual name for them, and sites and plates also from TCGA barcodes. A
#' check that the inputs can't support has no row.
#'
#' @inheritParams find_biomarkers
#' @return A data frame with a row per `check` and `variable`, the largest first: `n`, the `test` and its `p_value`, and
#'   the `effect` from 0 to 1 by the stated `measure`. `alarm` marks one that the subtypes largely coincide with, and
#'   `advice` then says how to refit.
#' @examples
#' acc <- example_cohort()
#' audit_subtypes(subtype_graph(acc$omics, k = 3), acc$omics, acc$clinical)
#' @export
audit_subtypes <- function(subtypes, omics = NULL, clinical = NULL, assays = NULL, kinds = NULL, batch = NULL,
                           seed = 0) {
  clinical <- clinical_to_python(clinical)
  on_omics("audit_subtypes", subtypes, omics, assays, kinds, batch, clinical = clinical, seed = seed)
}
