#' Write the report
#'
#' One self-contained HTML file. For `report.html`, each table is also in `report_files/` as CSV, and each figure as PDF
#' and PNG. What the inputs can't support is left out, with the reason.
#'
#' @inheritParams find_biomarkers
#' @inheritParams compare_subtypes
#' @inheritParams survival_summary
#' @param path The HTML file.
#' @param covariates The columns of `clinical` that the hazard ratios are adjusted for; by default age and stage, where
#'   there are such columns.
#' @inheritParams treatment_response
#' @inheritParams pathway_enrichment
#' @inheritParams omics_importance
#' @param endpoint One or more of `"OS"`, `"PFS"`, `"DFS"`, `"DSS"`, `"PFI"`, `"DFI"`, `"RFS"` and `"EFS"`. By default a
#'   `Surv` column, overall survival, the columns `time` and `event`, or the table's only endpoint.
#' @param validation The result of [validate_subtypes()], or its CSV file; or a second cohort, as its omics or as a list
#'   of `omics` and `clinical`, which is read for the report's first endpoint.
#' @param overwrite Whether to replace an earlier report.
#' @return `path`, invisibly.
#' @examples
#' acc <- example_cohort()
#' published <- setNames(acc$clinical$published_subtype, acc$clinical$sample)
#' subtype_report(published, clinical = acc$clinical, path = tempfile(fileext = ".html"))
#' @export
subtype_report <- function(subtypes, omics = NULL, clinical = NULL, path = "report.html", covariates = NULL,
                           known = NULL, treatment = NULL, gene_sets = NULL, regions = NULL, assays = NULL, time = NULL,
                           event = NULL, time_unit = NULL, seed = 0, overwrite = FALSE, endpoint = NULL, treated = NULL,
                           kinds = NULL, batch = NULL, horizon = NULL, strata = NULL, validation = NULL) {
  if (is.data.frame(validation)) {
    validation <- frame_to_python(validation)
  } else if (is_path(validation)) {
    validation <- path_to_python(validation)
  } else if (!is.null(validation)) {
    pair <- is.list(validation) && "omics" %in% names(validation)
    validation <- call_python(
      "second_cohort",
      new_omics = omics_to_python(if (pair) validation$omics else validation, NULL, subtypes),
      new_clinical = clinical_to_python(if (pair) validation$clinical), time = time, event = event,
      model = if (is_fit(subtypes)) live_model(fit_details(subtypes)$model)
    )
  }
  call_python(
    "subtype_report",
    fit = fit_to_python(subtypes, names(attr(subtypes, "omicsub")$tables)),
    omics = omics_to_python(omics, assays, subtypes), kinds = named_list(kinds),
    batch = batch_beside(subtypes, batch, omics),
    clinical = clinical_to_python(clinical), endpoint = endpoint, time = time, event = event, time_unit = time_unit,
    covariates = covariates, known = labels_to_python(known), treatment = treatment, treated = treated,
    gene_sets = gene_sets_to_python(gene_sets), regions = regions_to_python(regions),
    path = path_to_python(path), seed = seed, overwrite = overwrite, horizon = horizon, strata = strata,
    validation = validation
  )
  invisible(path)
}
