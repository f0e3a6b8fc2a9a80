#' Assign new patients to a fit's subtypes
#'
#' The training preprocessing is frozen, so one patient can be assigned alone.
#'
#' @param object A fit, or a model from [load_model()].
#' @param newdata Any of the fit's omics, under the same names and in any form that [smmsn()] takes. Features are
#'   matched by name, and at least 30% of the model's are needed.
#' @param rescale Whether to standardise by the new cohort's own statistics, for data from another platform.
#' @param assays The omics of `newdata` to use, by default those that the fit used. A named entry, as in
#'   `c(rna = "tpm")`, picks one assay of a container in place of its first.
#' @param adjust The new patients' values of the covariates that the fit was adjusted for: a data frame, or names of
#'   columns of colData. Those not given are estimated from the omics.
#' @param ... Not used.
#' @return A data frame with the columns of the fit, and `outlier`, which marks patients unlike any in training. Its
#'   attribute `overlap` has the share of the model's features that each omic had.
#' @examples
#' acc <- example_cohort()
#' fit <- smmsn(acc$omics, k = 3)
#' predict(fit, list(mrna = acc$omics$mrna[, 1:3]))
#' @importFrom stats predict
#' @export
predict.omicsub_fit <- function(object, newdata, rescale = FALSE, assays = NULL, adjust = NULL, ...) {
  if (missing(newdata)) abort("Give the new patients' omics as the second argument, newdata.")
  chkDots(...)
  details <- fit_details(object)
  assigned <- call_python(
    "predict",
    model = live_model(details$model), omics = omics_to_python(newdata, assays, object), rescale = rescale,
    adjust = adjust_to_python(adjust, newdata)
  )
  with_subtype_factor(assigned, details$k)
}
