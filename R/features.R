#' Find features that tell the subtypes apart and predict survival
#'
#' A random forest ranks the features on six tenths of the patients. Each of the best splits the other four tenths at
#' its median, for a log-rank test.
#'
#' @inheritParams survival_test
#' @inheritParams smmsn
#' @param top How many candidates are tested.
#' @param repeats Over how many splits `frequency` is counted. The tests come from the first.
#' @param fdr The false discovery rate at which a candidate is a `biomarker`.
#' @param classifier A scikit-learn-style classifier with importances, made with reticulate, in the forest's place.
#' @return A data frame with a row per candidate: `omic`, `feature`, `importance`, `frequency` among the top over the
#'   splits, the `threshold` from which a value is high, the `hazard_ratio` of high against low, the permutation
#'   `p_value`, `p_adjusted`, and `biomarker`.
#' @examples
#' acc <- example_cohort()
#' head(find_biomarkers(subtype_nemo(acc$omics, k = 3), acc$omics, acc$clinical, top = 10, repeats = 2))
#' @export
find_biomarkers <- function(subtypes, omics, clinical, top = 50, repeats = 10, fdr = 0.05, classifier = NULL,
                            assays = NULL, kinds = NULL, time = NULL, event = NULL, seed = 0) {
  on_omics(
    "find_biomarkers", subtypes, omics, assays, kinds,
    clinical = clinical_to_python(clinical), top = top, repeats = repeats, fdr = fdr, classifier = classifier,
    time = time, event = event, seed = seed
  )
}

#' Each omic's and each genomic region's share in telling the subtypes apart
#'
#' @inheritParams find_biomarkers
#' @param by `"omic"` or `"region"`.
#' @param regions Each feature's region, named by feature. By default it is read from PCAWG's element names.
#' @return A data frame: `omic`, its number of `features`, and its `importance`, which sums to 1. By region, also the
#'   `region` and its `share` of the omic's importance.
#' @examples
#' acc <- example_cohort()
#' omics_importance(subtype_nemo(acc$omics, k = 3), acc$omics)
#' @export
omics_importance <- function(subtypes, omics, by = "omic", regions = NULL, classifier = NULL, assays = NULL,
                             kinds = NULL, seed = 0) {
  on_omics(
    "omics_importance", subtypes, omics, assays, kinds,
    by = by, regions = regions_to_python(regions), classifier = classifier, seed = seed
  )
}

#' Compare each subtype with the rest, feature by feature
#'
#' Where the subtypes were found in these same omics, the p-values describe the clusters and can't confirm them.
#'
#' @inheritParams find_biomarkers
#' @return A data frame with a row per omic, subtype and feature, strongest first: the `test` (Fisher's for mutations,
#'   else Wilcoxon's), `mean`, `mean_rest`, their difference `effect_size` (a log2 fold change for counts), `auc`,
#'   `p_value`, and `p_adjusted`, the false discovery rate within the omic.
#' @examples
#' acc <- example_cohort()
#' head(subtype_markers(subtype_nemo(acc$omics, k = 3), acc$omics))
#' @export
subtype_markers <- function(subtypes, omics, assays = NULL, kinds = NULL) {
  on_omics("subtype_markers", subtypes, omics, assays, kinds)
}

#' Gene sets that are over-represented among each subtype's markers
#'
#' The background is the measured genes.
#'
#' @inheritParams find_biomarkers
#' @param gene_sets A named list of gene vectors, or a GMT file.
#' @param omic By default the omic that has the most of the sets' genes, expression before mutations and copy number.
#' @param top The most markers (false discovery rate up to 0.05) to take in each direction.
#' @param min_size The fewest measured genes that a set needs.
#' @return A data frame with a row per subtype, `direction` and `pathway`: `overlap`, `fold_enrichment`, the
#'   hypergeometric `p_value`, `p_adjusted`, and the overlapping `genes`.
#' @examples
#' acc <- example_cohort()
#' sets <- list(cell_cycle = c("CCNB1", "CCNE1", "CCNE2", "CDK1", "CHEK1", "FOXM1", "PCNA"))
#' pathway_enrichment(subtype_nemo(acc$omics, k = 3), acc$omics, sets)
#' @export
pathway_enrichment <- function(subtypes, omics, gene_sets, omic = NULL, top = 200, min_size = 5, assays = NULL,
                               kinds = NULL) {
  on_omics(
    "pathway_enrichment", subtypes, omics, assays, kinds,
    gene_sets = gene_sets_to_python(gene_sets), omic = omic, top = top, min_size = min_size
  )
}

gene_sets_to_python <- function(sets) {
  if (is_path(sets)) path_to_python(sets) else if (!is.null(sets)) lapply(sets, text_or_null)
}

# With a plain name, `.omics` would catch the argument `omic` by partial matching.
on_omics <- function(.name, subtypes, .omics, assays, kinds, ...) {
  evidence(.name, subtypes, omics = omics_to_python(.omics, assays), kinds = named_list(kinds), ...)
}
