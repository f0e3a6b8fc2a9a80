#' The example cohort: adrenocortical carcinoma
#'
#' 92 tumours from TCGA (Zheng et al. 2016, Cancer Cell 29:723-736), exported from MultiAssayExperiment's `miniACC`
#' under its licence, Artistic-2.0. Many patients lack one or more omics.
#'
#' @return A list of `omics` (five matrices of features by samples) and `clinical` (`sample`, `time` in days, `event`,
#'   `age`, `sex`, `stage`, `radiation`, and the study's own `published_subtype`).
#' @examples
#' acc <- example_cohort()
#' vapply(acc$omics, dim, integer(2))
#' @export
example_cohort <- function() {
  call_python("example_cohort")
}
