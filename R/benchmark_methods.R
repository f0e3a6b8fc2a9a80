#' Run several methods on one cohort, and compare them
#'
#' @inheritParams compare_subtypes
#' @inheritParams smmsn
#' @inheritParams subtype_sweep
#' @param k The number of subtypes.
#' @param methods Of `"smmsn"`, `"wgme"`, `"graph"`, `"snf"`, `"nemo"`, `"mcca"` and `"subtype-gan"`; all by default.
#' @param each_omic Whether to run on each omic alone too.
#' @return A data frame: `method`, `omics`, `seconds` on one thread, the columns of [compare_subtypes()], and a `note`
#'   with any warning or the reason for a failure.
#' @examples
#' acc <- example_cohort()
#' benchmark_methods(acc$omics, 3, methods = c("snf", "nemo", "mcca"), each_omic = FALSE)
#' @export
benchmark_methods <- function(omics, k, clinical = NULL, methods = NULL, each_omic = TRUE, known = NULL, assays = NULL,
                              time = NULL, event = NULL, seed = 0, n_jobs = 1, scheduler = NULL, checkpoint = NULL,
                              endpoint = NULL, kinds = NULL, batch = NULL, device = "auto", time_unit = NULL,
                              horizon = NULL, strata = NULL) {
  many_fits(
    "benchmark_methods", k, methods, kinds, seed, device, n_jobs, scheduler, checkpoint,
    omics = omics_to_python(omics, assays), batch = batch_to_python(batch, omics), each_omic = each_omic,
    clinical = clinical_to_python(clinical), known = labels_to_python(known), endpoint = endpoint, time = time,
    event = event, time_unit = time_unit, horizon = horizon, strata = strata
  )
}
