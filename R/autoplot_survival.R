# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_survival_curves <- function(object, test = NULL, unit = "years", bands = TRUE, risk_table = TRUE,
                                             times = NULL, ...) {
  chkDots(...)
  steps <- survival_steps(object, unit)
  at_risk <- numbers_at_risk(steps, times)
  # The risk table lies below 0 in the curves' own panel, which keeps the whole a single ggplot.
  subtypes <- if (risk_table) unique(at_risk$subtype)
  rows <- -0.11 - 0.075 * seq_along(subtypes)
  at_risk$row <- rows[match(at_risk$subtype, subtypes)]
  ticks <- seq(0, 1, 0.25)
  new_plot(object, .data$time, .data$survival, colour = .data$subtype) +
    list(
      if (bands) {
        ggplot2::geom_ribbon(
          ggplot2::aes(ymin = .data$lower, ymax = .data$upper, fill = .data$subtype), with_corners(steps),
          colour = NA, alpha = 0.15, na.rm = TRUE
        )
      },
      ggplot2::geom_step(data = steps),
      ggplot2::geom_point(data = steps[steps$n_censor > 0, ], shape = 3, size = 1, show.legend = FALSE),
      if (risk_table) {
        list(
          ggplot2::geom_hline(yintercept = -0.04, linewidth = 0.3),
          ggplot2::annotate("text", 0, -0.1, label = "Number at risk", hjust = 0, size = 3),
          ggplot2::geom_text(ggplot2::aes(y = .data$row, label = .data$n_risk), at_risk, size = 3, show.legend = FALSE)
        )
      }
    ) +
    subtype_scale(object, c("colour", "fill")) +
    ggplot2::scale_x_continuous(breaks = unique(at_risk$time)) +
    ggplot2::scale_y_continuous(breaks = c(ticks, rows), labels = c(percent(ticks), subtype_label(subtypes))) +
    ggplot2::expand_limits(y = 0:1) +
    ggplot2::labs(
      x = steps$time_label[1], y = steps$survival_label[1],
      subtitle = if (!is.null(test)) paste("Log-rank test: permutation p =", p_text(test$p_value))
    )
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_hazard_ratios <- function(object, ...) {
  chkDots(...)
  table <- forest_table(object)
  forest_plot(table, "hazard_ratio", table$term, table$text, 1) +
    ggplot2::scale_x_log10(labels = as.character) +
    ggplot2::coord_cartesian(xlim = c(table$axis_min[1], table$axis_max[1])) +
    ggplot2::labs(x = table$axis_label[1])
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_treatment_response <- function(object, ...) {
  object$term <- subtype_label(object$subtype)
  autoplot.omicsub_hazard_ratios(object, ...) +
    ggplot2::labs(subtitle = paste("Treated against untreated; interaction p =", p_text(object$p_interaction[1])))
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_restricted_mean_survival <- function(object, ...) {
  chkDots(...)
  text <- sprintf("%.4g (%.4g to %.4g)", object$rmst, object$lower, object$upper)
  unit <- sub("unknown", "time units", object$time_unit[1])
  forest_plot(object, "rmst", subtype_label(object$subtype), text, object$tau[1]) +
    ggplot2::expand_limits(x = 0) +
    ggplot2::labs(x = sprintf("Restricted mean up to %.4g %s (95%% interval)", object$tau[1], unit))
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_find_biomarkers <- function(object, top = 10, ...) {
  chkDots(...)
  shown <- utils::head(object[order(object$p_value), ], top)
  notes <- ifelse(is.na(shown$hazard_ratio), "not estimable", sprintf("%.3g", shown$hazard_ratio))
  names <- sprintf("%s (%s)", shown$feature, shown$omic)
  marked_bars(shown, -log10(shown$p_value), shown$biomarker, "Biomarker", names, paste("HR", notes)) +
    ggplot2::labs(x = "-log10 p, high against low values in held-out patients")
}

# nolint end

# geom_ribbon() joins its points by slopes, so each step is given its second corner.
with_corners <- function(steps) {
  corners <- steps[duplicated(steps$subtype, fromLast = TRUE), ]
  corners$time <- steps$time[duplicated(steps$subtype)]
  rbind(corners, steps)
}

forest_plot <- function(table, estimate, names, notes, line) {
  new_plot(table, .data[[estimate]], seq_along(.data$subtype), colour = .data$subtype) +
    ggplot2::geom_vline(xintercept = line, linetype = "dashed", colour = "grey50") +
    ggplot2::geom_linerange(ggplot2::aes(xmin = .data$lower, xmax = .data$upper), na.rm = TRUE) +
    ggplot2::geom_point(shape = 15, size = 2.5, na.rm = TRUE) +
    ggplot2::scale_colour_manual(values = subtype_colours(table), na.value = "grey30", guide = "none") +
    rows_with_notes(names, notes) +
    without_y_lines()
}
