#' Assign new patients to a fit's subtypes
#'
#' The training preprocessing is frozen, so on the training platform one patient can be assigned alone. A cohort from
#' another platform is recognised and rescaled. For single patients from another platform, see [subtype_panel()].
#'
#' @param object A fit, a panel, or a model from [load_model()].
#' @param newdata Any of the fit's omics, under the same names and in any form that [smmsn()] takes. Genes match under
#'   any usual id. Absent features are imputed, unless too few are left to tell the subtypes apart. A panel also takes
#'   one sample's values, named by feature.
#' @param rescale Whether to standardise by the new cohort's own means and standard deviations. By default, that is done
#'   for each omic that is not on the training scale. It takes at least 10 patients. A panel refuses it.
#' @param assays The omics of `newdata` to use, by default those that the fit used. A named entry, as in
#'   `c(rna = "tpm")`, picks one assay of a container in place of its first.
#' @param adjust The new patients' values of the covariates that the fit was adjusted for: a data frame, or names of
#'   columns of colData. Those not given are estimated from the omics. A panel refuses it.
#' @param feature_map The model's features or their genes, named by the new data's features, such as probes; or a table
#'   or file of those two columns.
#' @param ... Not used.
#' @return A data frame with the columns of the fit, and `outlier`, which marks a patient unlike the others. By omic,
#'   its attribute `overlap` has the share of the model's features that were found, and `scale` is `"training"`,
#'   `"converted"` or `"rescaled"`. Where features are absent, `retained` estimates the share of the training patients
#'   who would keep their subtypes without them.
#'
#'   From a panel, `subtype` is missing where there is `no_call`. It adds the `nearest` subtype, called or not, the
#'   ranks' highest `correlation` with a subtype's mean ranks, and the number of `features_missing`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_graph(acc$omics, k = 3)
#' predict(fit, list(mrna = acc$omics$mrna[, 1:3]))
#' @importFrom stats predict
#' @export
predict.omicsub_fit <- function(object, newdata, rescale = NULL, assays = NULL, adjust = NULL, feature_map = NULL,
                                ...) {
  if (missing(newdata)) abort("Give the new patients' omics as the second argument, newdata.")
  chkDots(...)
  assigned <- on_new_patients("prediction", object, newdata, rescale, assays, adjust, feature_map)
  assigned$sample <- as.character(assigned$sample)
  assigned
}

#' @rdname predict.omicsub_fit
#' @export
predict.omicsub_panel <- predict.omicsub_fit

on_new_patients <- function(.name, .model, .omics, rescale, assays, adjust, feature_map, ...) {
  details <- fit_details(.model)
  if (is.numeric(.omics) && is.null(dim(.omics))) .omics <- cbind(sample = .omics)
  result <- call_python(
    .name,
    model = live_model(details$model), omics = omics_to_python(.omics, assays, .model), rescale = rescale,
    adjust = adjust_to_python(adjust, .omics), feature_map = feature_map_to_python(feature_map), ...
  )
  like_model(result, details)
}
