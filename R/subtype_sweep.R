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
