#' Test whether each subtype exists in an independent cohort
#'
#' The cohort may come from another platform. [predict()][predict.omicsub_fit] gives its prevalence and survival. The
#' tests put each new patient at the first cohort's nearest centroid (Kapp and Tibshirani 2007). They do so again with
#' the features' names shuffled, which any cohort with similar co-expression beats, and with draws from one Gaussian
#' that has the new cohort's covariance.
#'
#' The tests standardise each cohort by itself. So a subtype that is much rarer in the new cohort may fail, and an
#' absent one may pass if other patients vary along the same genes, even those of another cancer.
#'
#' @param model A fit, or a model from [load_model()].
#' @param omics The omics that it was fitted on.
#' @param new_omics Any of these omics, under the same names, for at least 10 other patients.
#' @param clinical,new_clinical Each cohort's survival, as [survival_test()] takes it.
#' @param subtypes The first cohort's subtypes, for a model from [load_model()]. Left out, it assigns them.
#' @param adjust,new_adjust Each cohort's values of the covariates that the fit was adjusted for; by default the fit's,
#'   or else estimated.
#' @param permutations The draws from each null; at least 200.
#' @param assays,new_assays The omics of each cohort to use; by default those that the fit used.
#' @inheritParams predict.omicsub_fit
#' @inheritParams survival_test
#' @return A data frame with a row per subtype: `prevalence` and `prevalence_new`; `in_group_proportion` and
#'   `centroid_correlation` against shuffled names, and `separation` along the subtype's axis against one Gaussian, each
#'   with its null's 95th percentile and its p-value; and `relative_spread` along that axis, where the first cohort's is
#'   1. A subtype is `reproduced` with at least 3 patients, a significant correlation of at least 0.4 and a spread of at
#'   least 0.75, if all subtypes together reject one Gaussian (`p_one_gaussian`); if not, `reason` says why. It is also
#'   `distinct` if its own separation is significant. The in-group proportion doesn't count. With survival, also
#'   `median`, the `hazard_ratio` against all other patients with its interval, and `p_log_rank`; the new cohort's end
#'   in `_new`.
#' @examples
#' cohort <- simulate_cohort(effect = 2)$omics
#' first <- lapply(cohort, function(omic) omic[, 1:70])
#' second <- list(omic1 = cohort$omic1[, 71:120])
#' validate_subtypes(subtype_graph(first, k = 3), first, second)[c("subtype", "centroid_correlation", "reproduced")]
#' @export
validate_subtypes <- function(model, omics, new_omics, clinical = NULL, new_clinical = NULL, subtypes = NULL,
                              endpoint = NULL, time = NULL, event = NULL, rescale = NULL, feature_map = NULL,
                              adjust = NULL, new_adjust = NULL, permutations = 1000, assays = NULL, new_assays = NULL,
                              seed = 0) {
  details <- fit_details(model)
  if (is.null(subtypes) && has_patients(model)) subtypes <- model
  result <- call_python(
    "validate_subtypes",
    fit = if (!is.null(subtypes)) fit_to_python(subtypes), model = live_model(details$model),
    omics = omics_to_python(omics, assays, model), new_omics = omics_to_python(new_omics, new_assays, model),
    clinical = clinical_to_python(clinical), new_clinical = clinical_to_python(new_clinical),
    endpoint = endpoint, time = time, event = event, rescale = rescale,
    feature_map = feature_map_to_python(feature_map), adjust = adjust_to_python(adjust, omics),
    new_adjust = adjust_to_python(new_adjust, new_omics, "new_adjust"), permutations = permutations, seed = seed
  )
  like_model(result, details)
}
