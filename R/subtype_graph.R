#' Find subtypes by spectral clustering of the fused graph
#'
#' The clustering that [smmsn()] and [subtype_wgme()] start from, without their networks and without torch. Beside
#' them, it shows what the networks add on a cohort. A new patient gets the weighted mean of its neighbours'
#' probabilities.
#'
#' @inheritSection smmsn The default fit
#' @inheritParams subtype_snf
#' @inheritParams smmsn
#' @param k The number of subtypes. Left out, it is chosen from 2 to 8 as by [select_k()].
#' @inherit smmsn return
#' @examples
#' acc <- example_cohort()
#' subtype_graph(acc$omics, k = 3)
#' @export
subtype_graph <- function(omics, k = NULL, seed = 0, assays = NULL, kinds = NULL, batch = NULL, adjust = NULL,
                          keep_sex = FALSE) {
  fit_method("graph", omics, k, assays, kinds, batch, adjust, list(seed = seed, keep_sex = keep_sex))
}
