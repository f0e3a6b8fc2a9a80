#' Put several labelings side by side
#'
#' @param labelings A named list of fits, or of labels named by sample.
#' @inheritParams survival_test
#' @param known Established subtypes: a column of `clinical`, or labels named by sample.
#' @return A data frame with a row per `labeling`: `n`, `k`, `sizes`, the survival `p_value`, the associated clinical
#'   variables, and for the known labels and every labeling its `ari_<name>`, `nmi_<name>` and matched
#'   `accuracy_<name>`.
#' @examples
#' acc <- example_cohort()
#' fits <- list(two = subtype_nemo(acc$omics, k = 2), three = subtype_nemo(acc$omics, k = 3))
#' compare_subtypes(fits, acc$clinical, known = "published_subtype")
#' @export
compare_subtypes <- function(labelings, clinical = NULL, known = NULL, time = NULL, event = NULL, seed = 0) {
  if (!is.list(labelings) || is.data.frame(labelings) || anyDuplicated(c("", names(labelings)))) {
    abort("labelings must be a list of fits or labels, each with a name of its own.")
  }
  call_python(
    "compare_subtypes",
    labelings = lapply(labelings, labels_to_python), clinical = clinical_to_python(clinical),
    known = labels_to_python(known), time = time, event = event, seed = seed
  )
}

#' Run several methods on one cohort, and compare them
#'
#' @inheritParams compare_subtypes
#' @inheritParams smmsn
#' @inheritParams subtype_sweep
#' @param k The number of subtypes.
#' @param methods Of `"smmsn"`, `"wgme"`, `"snf"`, `"nemo"`, `"mcca"` and `"subtype-gan"`; all by default.
#' @param each_omic Whether to run on each omic alone too.
#' @return A data frame: `method`, `omics`, `seconds` on one thread, the columns of [compare_subtypes()], and a `note`
#'   with any warning or the reason for a failure.
#' @examples
#' acc <- example_cohort()
#' benchmark_methods(acc$omics, 3, methods = c("snf", "nemo", "mcca"), each_omic = FALSE)
#' @export
benchmark_methods <- function(omics, k, clinical = NULL, methods = NULL, each_omic = TRUE, known = NULL, assays = NULL,
                              time = NULL, event = NULL, seed = 0, n_jobs = 1, scheduler = NULL, checkpoint = NULL) {
  many_fits(
    "benchmark_methods", k, methods, seed, n_jobs, scheduler, checkpoint,
    omics = omics_to_python(omics, assays), clinical = clinical_to_python(clinical), each_omic = each_omic,
    known = labels_to_python(known), time = time, event = event
  )
}

#' Fit every combination of cohort, method, k and resample
#'
#' @param cohorts A named list of omics, each as [smmsn()] takes them.
#' @param k The numbers of subtypes.
#' @param methods Of `"smmsn"`, `"wgme"`, `"snf"`, `"nemo"`, `"mcca"` and `"subtype-gan"`.
#' @param resamples How many draws of 80% of the patients to fit, besides all of them (resample 0).
#' @param seed The seed of the fits and the draws.
#' @param n_jobs Processes on this machine; -1 for one per core.
#' @param scheduler The address of a Dask scheduler. The omics are sent to its workers.
#' @param checkpoint A folder that keeps each finished fit's labels, from which an interrupted run resumes.
#' @return A data frame: `cohort`, `method`, `k`, `resample`, `sample`, `subtype`.
#' @examples
#' head(subtype_sweep(list(acc = example_cohort()$omics), k = 2:3, methods = "nemo", resamples = 2))
#' @export
subtype_sweep <- function(cohorts, k, methods = "smmsn", resamples = 0, seed = 0, n_jobs = 1, scheduler = NULL,
                          checkpoint = NULL) {
  if (any(vapply(cohorts, function(omics) length(dim(omics)) == 2, logical(1)))) {
    abort("cohorts must hold each cohort's omics under its name, as in list(acc = omics).")
  }
  many_fits(
    "sweep", k, methods, seed, n_jobs, scheduler, checkpoint,
    cohorts = lapply(cohorts, omics_to_python), resamples = resamples
  )
}

many_fits <- function(.name, k, methods, seed, n_jobs, scheduler, checkpoint, ...) {
  call_python(
    .name,
    k = k, methods = methods, seed = seed, n_jobs = n_jobs, scheduler = scheduler,
    checkpoint = if (!is.null(checkpoint)) path_to_python(checkpoint), ...
  )
}
