#' Fit every combination of cohort, method, k and resample
#'
#' @param cohorts A named list of omics, each as [smmsn()] takes them.
#' @param k The numbers of subtypes.
#' @param methods Of `"smmsn"`, `"wgme"`, `"graph"`, `"snf"`, `"nemo"`, `"mcca"` and `"subtype-gan"`. SNF takes the
#'   patients who have every omic.
#' @param resamples How many draws of 80% of the patients to fit, besides all of them (resample 0).
#' @param seed The seed of the fits and the draws.
#' @param n_jobs Processes on this machine; -1 for one per core.
#' @param scheduler The address of a Dask scheduler, in place of `n_jobs`. The omics are sent to its workers.
#' @param checkpoint A folder that keeps each finished fit's labels, from which an interrupted run resumes.
#' @param batch Each patient's batch, named by sample, or the name of a column of colData; or a list of those, named by
#'   cohort. Every feature is centred within each batch.
#' @inheritParams smmsn
#' @return A data frame: `cohort`, `method`, `k`, `resample`, `sample`, `subtype`.
#' @examples
#' head(subtype_sweep(list(acc = example_cohort()$omics), k = 2:3, methods = "nemo", resamples = 2))
#' @export
subtype_sweep <- function(cohorts, k, methods = "smmsn", resamples = 0, seed = 0, n_jobs = 1, scheduler = NULL,
                          checkpoint = NULL, kinds = NULL, batch = NULL, device = "auto", assays = NULL) {
  if (!is.list(cohorts) || any(vapply(cohorts, function(omics) is.matrix(omics) || is.data.frame(omics), logical(1)))) {
    abort("cohorts must hold each cohort's omics under its name, as in list(acc = omics).")
  }
  if (!is.null(batch) && !is.list(batch)) batch <- lapply(cohorts, function(omics) batch)
  if (length(batch) && is.null(names(batch))) abort("A list of batches must be named by cohort.")
  many_fits(
    "sweep", k, methods, kinds, seed, device, n_jobs, scheduler, checkpoint,
    cohorts = lapply(cohorts, omics_to_python, assays), resamples = resamples,
    batch = if (length(batch)) Map(batch_to_python, batch, cohorts[names(batch)])
  )
}

many_fits <- function(.name, k, methods, kinds, seed, device, n_jobs, scheduler, checkpoint, ...) {
  call_python(
    .name,
    k = k, methods = methods, kinds = named_list(kinds), seed = seed, device = device, n_jobs = n_jobs,
    scheduler = scheduler, checkpoint = if (!is.null(checkpoint)) path_to_python(checkpoint), ...
  )
}
