utils::globalVariables(".data")

#' Plot a fit with ggplot2
#'
#' Every [result][autoplot.results] has a plot of its own too.
#'
#' @param object A fit.
#' @param type One of
#'   * `"embedding"` or `"silhouette"`, from [embedding_table()];
#'   * `"k"`, the evidence for each number of subtypes, or `"confidence"`;
#'   * `"survival"`, with the permutation test, and in the time column's own unit unless `unit` is given; or
#'     `"hazards"`. These need `clinical`;
#'   * `"consensus"`: with `omics`, from the refits of [consensus_subtypes()], and otherwise this one fit's
#'     probabilities;
#'   * `"heatmap"`, `"markers"`, `"pathways"` or `"importance"`, which need `omics`; or `"audit"`.
#' @inheritParams find_biomarkers
#' @param ... Passed to the function that makes the table, as `endpoint` is to [survival_curves()]. For `"survival"`,
#'   also the options of [its plot][autoplot.results].
#' @return A ggplot, whose `data` is the tidy table.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' ggplot2::autoplot(fit, "survival", clinical = acc$clinical, unit = "years")
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_fit <- function(object, # nolint: object_name_linter.
                                 type = c(
                                   "embedding", "survival", "consensus", "importance", "silhouette", "k", "confidence",
                                   "hazards", "heatmap", "markers", "pathways", "audit"
                                 ),
                                 clinical = NULL, omics = NULL, ...) {
  type <- match.arg(type)
  if (is.null(omics) && type %in% c("importance", "heatmap", "markers", "pathways")) {
    abort(sprintf("The plot of %s needs `omics`.", type))
  }
  switch(type,
    embedding = ,
    silhouette = ggplot2::autoplot(embedding_table(object, omics), type, ...),
    survival = tested_survival_plot(object, clinical, ...),
    confidence = autoplot.omicsub_prediction(follow_levels(object), ...),
    k = autoplot.omicsub_select_k(fit_details(object)$tables$k_evidence, fit_details(object)$k, ...),
    ggplot2::autoplot(switch(type,
      consensus = if (is.null(omics)) consensus_table(object, ...) else consensus_subtypes(object, omics, ...),
      importance = omics_importance(object, omics, ...),
      hazards = hazard_ratios(object, clinical, ...),
      heatmap = heatmap_table(object, omics, clinical, ...),
      markers = violin_table(object, omics, ...),
      pathways = pathway_gsea(object, omics, ...),
      audit = audit_subtypes(object, omics, clinical, ...)
    ))
  )
}

tested_survival_plot <- function(fit, clinical, ..., unit = NULL, bands = TRUE, risk_table = TRUE, times = NULL) {
  curves <- survival_curves(fit, clinical, ...)
  test <- suppressWarnings(survival_test(fit, clinical, ...), classes = "omicsub_warning")
  ggplot2::autoplot(curves, test, unit, bands, risk_table, times)
}

#' Plot any result with ggplot2
#'
#' Each plot is one ordinary ggplot, in the subtypes' own names and colours. Filter a result's rows first to draw less.
#'
#' | Result of | Plot |
#' |---|---|
#' | [select_k()] | Each criterion by the number of subtypes |
#' | [embedding_table()] | The patients in the latent space, or their silhouettes |
#' | [consensus_subtypes()], [consensus_table()] | The consensus matrix |
#' | [alternative_subtypes()] | Each partition's stability |
#' | [agreement_table()], [compare_subtypes()] | An alluvial plot; the adjusted Rand indices |
#' | [audit_subtypes()], [clinical_association()] | Effect sizes |
#' | [survival_curves()] | Kaplan-Meier curves |
#' | [hazard_ratios()], [treatment_response()], [restricted_mean_survival()] | A forest plot |
#' | [find_biomarkers()] | The best candidates' p-values and hazard ratios |
#' | [heatmap_table()], [pathway_scores()] | A heatmap, under any clinical tracks |
#' | [subtype_markers()], [subtype_signatures()] | A volcano plot for each omic |
#' | [violin_table()], [burden_table()], [subtype_burden()] | Violins; medians and quartiles |
#' | [omics_importance()] | Each omic's share |
#' | [oncoprint_table()], [copy_number_table()] | An oncoprint; gains and losses along the genome |
#' | [pathway_gsea()], [pathway_enrichment()] | The strongest pathways |
#' | [predict()][predict.omicsub_fit], [combine_subtypes()] | Each patient's probabilities |
#' | [validate_subtypes()] | Both cohorts side by side, and each test beside its null |
#' | [subtype_panel()], [explain_subtype()] | Agreement by size; the largest contributions |
#'
#' @param object The result.
#' @param used The number of subtypes to ring; by default the chosen one.
#' @param type `"embedding"` or `"silhouette"`.
#' @param test The result of [survival_test()], whose p-value is then shown.
#' @param unit The unit of the time axis, if that of the curves is known; `NULL` keeps theirs.
#' @param bands,risk_table Whether to draw the 95% intervals, and the numbers at risk.
#' @param times The ticks of the time axis, in `unit`.
#' @param top How many features or pathways to name: for each subtype, where there are subtypes.
#' @param subtypes A fit, or any labels named by sample.
#' @param ... Not used; for pathway scores, passed to [heatmap_table()].
#' @return A ggplot, whose `data` is the tidy table.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' acc <- example_cohort()
#' fit <- subtype_graph(acc$omics, k = 2)
#' ggplot2::autoplot(survival_curves(fit, acc$clinical)) + ggplot2::labs(title = "Adrenocortical carcinoma")
#' @name autoplot.results
NULL
