#' Test whether survival differs between subtypes
#'
#' The log-rank test, with a permutation p-value that stays valid for small subtypes and unequal follow-up (Heinze,
#' Gnant and Schemper 2003). `pairwise_survival()` tests each pair of subtypes.
#'
#' @param subtypes A fit, a data frame with `sample` and `subtype`, or any labels named by sample.
#' @param clinical A data frame with a `sample` column or row names, a path, a `Surv` with names, or a
#'   MultiAssayExperiment for its colData.
#' @param time,event The columns of survival, if they are not `time` and `event` or named as cBioPortal, Xena or the GDC
#'   do. The status may be 0/1, 1/2, TRUE/FALSE, Alive/Dead or 1:DECEASED.
#' @param max_permutations Drawing stops sooner once the p-value is precise. By default 100,000 (fewer above 500
#'   patients), and 20,000 for each pair.
#' @param seed The seed of the random draws.
#' @return A data frame: `n`, `events`, `statistic`, `df`, the permutation `p_value` with its 95% interval, the
#'   chi-square `p_chisq`, and `permutations`; for pairs also `subtype`, `other` and Holm's `p_adjusted`. The attribute
#'   `left_out` has the reason for each patient who was left out.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' survival_test(fit, acc$clinical)
#' pairwise_survival(fit, acc$clinical)
#' @export
survival_test <- function(subtypes, clinical, time = NULL, event = NULL, max_permutations = NULL, seed = 0) {
  on_survival("survival_test", subtypes, clinical, time, event, max_permutations = max_permutations, seed = seed)
}

#' @rdname survival_test
#' @export
pairwise_survival <- function(subtypes, clinical, time = NULL, event = NULL, max_permutations = NULL, seed = 0) {
  on_survival("pairwise_survival", subtypes, clinical, time, event, max_permutations = max_permutations, seed = seed)
}

#' Kaplan-Meier tables, and median and x-year survival
#'
#' @inheritParams survival_test
#' @param years When to read off the survival.
#' @param time_unit `"days"`, `"weeks"`, `"months"` or `"years"`; by default the unit in the time column's name; or
#'   days, if any time is above 365.
#' @return A data frame with a row per subtype and time, or per subtype. Intervals are 95% and those of
#'   `survival::survfit()`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' head(survival_curves(fit, acc$clinical))
#' survival_summary(fit, acc$clinical, years = 5)
#' @export
survival_curves <- function(subtypes, clinical, time = NULL, event = NULL) {
  on_survival("survival_curves", subtypes, clinical, time, event)
}

#' @rdname survival_curves
#' @export
survival_summary <- function(subtypes, clinical, years = c(1, 3, 5), time_unit = NULL, time = NULL, event = NULL) {
  on_survival("survival_summary", subtypes, clinical, time, event, years = years, time_unit = time_unit)
}

#' Hazard ratios of the subtypes, adjusted for covariates
#'
#' @inheritParams survival_test
#' @param covariates Columns of `clinical`, such as age and stage. Patients who lack one are left out.
#' @param reference The subtype that the others are compared with; by default the first.
#' @return A data frame with a row per term of the Cox model: `hazard_ratio`, its 95% interval and `p_value`. Every row
#'   also has the model's `concordance`, the `concordance_added` by the subtypes to the covariates alone, and
#'   `p_subtype`, the likelihood-ratio test of that addition.
#' @examples
#' acc <- example_cohort()
#' hazard_ratios(subtype_nemo(acc$omics, k = 3), acc$clinical, c("age", "sex"))
#' @export
hazard_ratios <- function(subtypes, clinical, covariates = NULL, reference = NULL, time = NULL, event = NULL) {
  on_survival("hazard_ratios", subtypes, clinical, time, event, covariates = covariates, reference = reference)
}

#' Compare treated and untreated patients within each subtype
#'
#' @inheritParams survival_test
#' @param treatment The column of `clinical` that tells who was treated.
#' @param treated The value that means treated, unless the column is yes/no, TRUE/FALSE or 0/1.
#' @return A data frame with a row per subtype: the treatment's `hazard_ratio`, the permutation `p_value`, Holm's
#'   `p_adjusted`, and `p_interaction`, the likelihood-ratio test that the effect differs by subtype.
#' @examples
#' acc <- example_cohort()
#' known <- acc$clinical[!is.na(acc$clinical$radiation), ]
#' treatment_response(setNames(known$published_subtype, known$sample), known, "radiation")
#' @export
treatment_response <- function(subtypes, clinical, treatment, treated = NULL, time = NULL, event = NULL, seed = 0) {
  on_survival(
    "treatment_response", subtypes, clinical, time, event,
    treatment = treatment, treated = treated, seed = seed
  )
}

on_survival <- function(.name, subtypes, clinical, time, event, ...) {
  if (is.null(clinical)) abort("clinical is NULL: give a table with each patient's survival.")
  evidence(.name, subtypes, clinical = clinical_to_python(clinical), time = time, event = event, ...)
}
