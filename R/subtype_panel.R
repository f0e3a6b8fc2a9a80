#' Choose a few features that give a single sample's subtype
#'
#' The panel goes by the features' ranks within a sample, so it needs no cohort and no common scale, and an assay of
#' its features alone is enough. It holds nothing per patient.
#'
#' @param model A fit, or any labels named by sample. A model from [load_model()] first assigns the patients of `omics`.
#' @inheritParams find_biomarkers
#' @param size The number of features, from 5 to 500.
#' @param omic Which omic to use; by default `"mrna"`, or the only one.
#' @param candidates The features to choose from, such as those of the platform that will be used, under any gene ids.
#' @param x A panel.
#' @param ... Not used.
#' @return A model for [predict()][predict.omicsub_fit], [explain_subtype()], [save_model()] and [saveRDS()], which is a
#'   list of two data frames. `features` has the subtypes in which each ranks `highest_in` and `lowest_in`. `agreement`
#'   has, by panel `size` and with the features chosen inside the folds, the cross-validated `agreement` with the
#'   given subtypes, the share that was `called`, and their `agreement_called`.
#' @examples
#' cohort <- simulate_cohort(60, effect = 3)
#' panel <- subtype_panel(subtype_graph(cohort$omics, k = 3), cohort$omics, size = 10, omic = "omic1")
#' panel
#' predict(panel, cohort$omics$omic1[, 1])
#' @export
subtype_panel <- function(model, omics, size = 50, omic = NULL, candidates = NULL, assays = NULL, seed = 0) {
  loaded <- is_fit(model) && !has_patients(model)
  panel <- new_fit(call_python(
    "subtype_panel",
    model = if (loaded) live_model(fit_details(model)$model), fit = if (!loaded) fit_to_python(model),
    omics = omics_to_python(omics, assays, model), size = size, omic = omic, candidates = ids_to_python(candidates),
    seed = seed
  ))
  if (is.null(assays) && is_fit(model)) assays <- fit_details(model)$assays
  if (is.character(assays)) attr(panel, "omicsub")$assays <- assays[assay_owners(assays) == panel$features$omic[1]]
  panel
}

#' @rdname subtype_panel
#' @export
print.omicsub_panel <- function(x, ...) {
  chosen <- x$agreement[x$agreement$chosen, ]
  writeLines(strwrap(exdent = 2, c(
    sprintf("A panel of %d features of '%s', for subtypes %s", chosen$size, x$features$omic[1], toString(levels(x))),
    sprintf(
      "Cross-validated agreement: %.0f%%; %.0f%% among the %.0f%% who get a call",
      100 * chosen$agreement, 100 * chosen$agreement_called, 100 * chosen$called
    ),
    paste("Features:", toString(x$features$feature, width = 400))
  )))
  invisible(x)
}
