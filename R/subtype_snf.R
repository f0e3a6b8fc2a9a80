#' Find subtypes with the baselines SNF and NEMO
#'
#' Raw counts are logged and each omic's 2,000 most variable features are z-scored; from there on the results are
#' those of SNFtool and NEMO. SNF needs every omic for every patient. Neither weights the omics.
#'
#' @inheritParams smmsn
#' @param k The number of subtypes. Left out, it is chosen from 2 to 8 by the original's eigengap.
#' @param seed The result depends on the data alone, whatever the seed; it lets one call serve every method.
#' @param neighbors By default 20 for SNF, and a sixth of the patients for NEMO.
#' @inherit smmsn return
#' @examples
#' acc <- example_cohort()
#' tidy(subtype_nemo(acc$omics, k = 3))
#' @export
subtype_snf <- function(omics, k = NULL, seed = 0, neighbors = NULL, assays = NULL, kinds = NULL, batch = NULL,
                        adjust = NULL) {
  fit_method("snf", omics, k, assays, kinds, batch, adjust, list(seed = seed, neighbors = neighbors))
}
