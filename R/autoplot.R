utils::globalVariables(".data")

#' Plot a fit with ggplot2
#'
#' The plots are drawn from the same tables, and in the same colours, as the report's.
#'
#' @param object A fit.
#' @param type `"embedding"`, `"survival"` (needs `clinical`), `"consensus"` or `"importance"` (needs `omics`).
#' @inheritParams find_biomarkers
#' @param ... Passed to [survival_curves()], as `endpoint` is, or to [omics_importance()].
#' @return A ggplot, whose `data` is the tidy table.
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' ggplot2::autoplot(fit, "survival", clinical = acc$clinical)
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_fit <- function(object, # nolint: object_name_linter.
                                 type = c("embedding", "survival", "consensus", "importance"),
                                 clinical = NULL, omics = NULL, ...) {
  type <- match.arg(type)
  if (type %in% c("embedding", "consensus")) chkDots(...)
  plot <- switch(type,
    embedding = embedding_plot(object, omics),
    survival = survival_plot(object, clinical, ...),
    consensus = consensus_plot(object),
    importance = importance_plot(object, omics, ...)
  )
  plot + ggplot2::theme_classic()
}

subtype_scale <- function(fit) {
  ggplot2::scale_colour_manual("Subtype", values = unlist(call_python("colours", fit = fit_to_python(fit))))
}

embedding_plot <- function(fit, omics) {
  table <- call_python(
    "embedding_table",
    fit = fit_to_python(fit, "embedding"), omics = omics_to_python(omics, fit = fit)
  )
  ggplot2::ggplot(like_subtypes(table, fit), ggplot2::aes(.data$pc1, .data$pc2, colour = .data$subtype)) +
    ggplot2::geom_point() +
    subtype_scale(fit) +
    ggplot2::labs(x = "First principal component", y = "Second principal component")
}

survival_plot <- function(fit, clinical, ...) {
  curves <- survival_curves(fit, clinical, ...)
  p_value <- suppressWarnings(survival_test(fit, clinical, ...), "omicsub_warning")$p_value
  endpoint <- c(call_python("endpoint_names")[[curves$endpoint[1]]], "survival")[1]
  from_start <- function(data) {
    rbind(data.frame(subtype = unique(data$subtype), time = 0, survival = 1), data[c("subtype", "time", "survival")])
  }
  ggplot2::ggplot(curves, ggplot2::aes(.data$time, .data$survival, colour = .data$subtype)) +
    ggplot2::geom_step(data = from_start) +
    ggplot2::geom_point(data = function(data) data[data$n_censor > 0, ], shape = 3, show.legend = FALSE) +
    subtype_scale(fit) +
    ggplot2::ylim(0, 1) +
    ggplot2::labs(
      x = if (curves$time_unit[1] == "unknown") "Time" else sprintf("Time (%s)", curves$time_unit[1]),
      y = paste("Probability of", endpoint), subtitle = sprintf("Permutation p = %.2g", p_value)
    )
}

consensus_plot <- function(fit) {
  table <- like_subtypes(call_python("consensus_table", fit = fit_to_python(fit)), fit)
  ggplot2::ggplot(table, ggplot2::aes(.data$column, .data$row)) +
    ggplot2::geom_raster(ggplot2::aes(fill = .data$probability)) +
    ggplot2::geom_rug(ggplot2::aes(colour = .data$subtype), table[table$column == 1, ], sides = "l", linewidth = 1.5) +
    ggplot2::scale_fill_gradient("Probability of\nsharing a subtype", low = "white", high = "black", limits = 0:1) +
    ggplot2::scale_y_reverse() +
    subtype_scale(fit) +
    ggplot2::coord_fixed() +
    ggplot2::labs(x = "Patients", y = "Patients")
}

importance_plot <- function(fit, omics, ...) {
  if (is.null(omics)) abort("The plot of importance needs `omics`.")
  table <- omics_importance(fit, omics, ...)
  bars <- if (is.null(table$region)) table$omic else paste0(table$omic, ": ", table$region)
  ggplot2::ggplot(table, ggplot2::aes(.data$importance, factor(bars, rev(bars)))) +
    ggplot2::geom_col() +
    ggplot2::labs(x = "Share of the forest's importance", y = NULL)
}
