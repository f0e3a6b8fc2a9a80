#' Show the evidence for each number of subtypes
#'
#' No outcome is used.
#'
#' @inheritParams smmsn
#' @param k The numbers to compare; 2 to 8 by default.
#' @return A data frame with a row per k: `stability` under resampling, `silhouette`, `eigengap`, the `score` that
#'   decides, and `chosen`. `structure_p_value` and `has_structure` say whether there are subtypes at all.
#' @examples
#' select_k(example_cohort()$omics)
#' @export
select_k <- function(omics, k = NULL, assays = NULL, kinds = NULL, batch = NULL, adjust = NULL, keep_sex = FALSE) {
  call_python(
    "select_k",
    omics = omics_to_python(omics, assays), k = k, kinds = named_list(kinds), batch = batch_to_python(batch, omics),
    adjust = adjust_to_python(adjust, omics), keep_sex = keep_sex
  )
}
