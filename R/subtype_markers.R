#' Compare each subtype with the rest, feature by feature
#'
#' Where the subtypes were found in these same omics, the p-values describe the clusters and can't confirm them.
#'
#' @inheritParams find_biomarkers
#' @param covariates Variables to adjust for, such as purity or age: a data frame with a `sample` column or row names, a
#'   vector named by sample, or names of columns of colData. The test is then the t-test of the subtype in a linear
#'   model, or for mutations the likelihood-ratio test in a logistic one, and `effect_size` is adjusted too.
#' @return A data frame with a row per omic, subtype and feature, strongest first: the `test` (Fisher's for mutations,
#'   else Wilcoxon's), `mean`, `mean_rest`, their difference `effect_size` (a log2 fold change for counts), `auc`,
#'   `p_value`, and `p_adjusted`, the false discovery rate within the omic.
#' @examples
#' acc <- example_cohort()
#' head(subtype_markers(subtype_nemo(acc$omics, k = 3), acc$omics))
#' @export
subtype_markers <- function(subtypes, omics, assays = NULL, kinds = NULL, batch = NULL, covariates = NULL) {
  covariates <- adjust_to_python(covariates, omics, "covariates")
  on_omics("subtype_markers", subtypes, omics, assays, kinds, batch, covariates = covariates)
}
