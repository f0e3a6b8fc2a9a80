#' Each omic's and each genomic region's share in telling the subtypes apart
#'
#' @inheritParams find_biomarkers
#' @param by `"omic"` or `"region"`.
#' @param regions Each feature's region, named by feature, or a file of features and regions. By default it is read
#'   from PCAWG's element names.
#' @return A data frame: `omic`, its number of `features`, and its `importance`, which sums to 1. By region, also the
#'   `region` and its `share` of the omic's importance.
#' @examples
#' acc <- example_cohort()
#' omics_importance(subtype_nemo(acc$omics, k = 3), acc$omics)
#' @export
omics_importance <- function(subtypes, omics, by = "omic", regions = NULL, classifier = NULL, assays = NULL,
                             kinds = NULL, seed = 0, batch = NULL) {
  on_omics(
    "omics_importance", subtypes, omics, assays, kinds, batch,
    by = by, regions = regions_to_python(regions), classifier = classifier, seed = seed
  )
}
