# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_validate_subtypes <- function(object, ...) {
  chkDots(...)
  part <- function(measure, kind, value, lower = NA, upper = NA) {
    data.frame(subtype = object$subtype, measure, kind, value, lower, upper)
  }
  kinds <- c("Discovery", "Validation", "Null, 95th percentile")
  long <- rbind(
    part("Prevalence", kinds[1], object$prevalence), part("Prevalence", kinds[2], object$prevalence_new),
    part("In-group proportion", kinds[2], object$in_group_proportion),
    part("In-group proportion", kinds[3], object$null_in_group),
    part("Centroid correlation", kinds[2], object$centroid_correlation),
    part("Centroid correlation", kinds[3], object$null_correlation),
    part("Relative spread", kinds[2], object$relative_spread),
    part("Separation", kinds[2], object$separation), part("Separation", kinds[3], object$null_separation)
  )
  for (cohort in 1:2) {
    columns <- paste0(c("hazard_ratio", "lower", "upper"), c("", "_new")[cohort])
    if (!all(columns %in% names(object))) next
    ratios <- log2(as_frame(object)[columns])
    long <- rbind(long, part("log2 hazard ratio vs the rest", kinds[cohort], ratios[[1]], ratios[[2]], ratios[[3]]))
  }
  long[c("measure", "kind")] <- list(in_order(long$measure), factor(long$kind, kinds))
  names <- paste0(subtype_label(object$subtype), ifelse(object$reproduced, "\nreproduced", "\nnot reproduced"))
  dodged <- ggplot2::position_dodge(0.5)
  new_plot(object, .data$value, .data$subtype, colour = .data$subtype, group = .data$kind) +
    ggplot2::geom_vline(xintercept = 0, linetype = "dashed", colour = "grey70") +
    ggplot2::geom_linerange(
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper), long,
      position = dodged, na.rm = TRUE
    ) +
    ggplot2::geom_point(ggplot2::aes(shape = .data$kind), long, position = dodged, size = 2.5, na.rm = TRUE) +
    ggplot2::facet_wrap("measure", scales = "free_x", ncol = 3) +
    subtype_scale(object, guide = "none") +
    ggplot2::scale_shape_manual(NULL, values = stats::setNames(c(1, 16, 4), kinds)) +
    ggplot2::scale_y_discrete(NULL, limits = rev(as.character(object$subtype)), labels = rev(names)) +
    ggplot2::labs(x = NULL) +
    ggplot2::theme(legend.position = "bottom", panel.spacing = ggplot2::unit(12, "pt"))
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_panel <- function(object, ...) {
  chkDots(...)
  lines <- c(
    agreement = "Agreement, all patients", agreement_called = "Agreement, if called", called = "Patients called",
    largest_subtype = "Guessing the largest subtype"
  )
  long <- stacked(object$agreement, names(lines), unname(lines))
  chosen <- rows_where(function(table) table$chosen)
  new_plot(object$agreement, .data$size, .data$value) +
    ggplot2::geom_line(ggplot2::aes(colour = .data$measure, linetype = .data$measure), long, na.rm = TRUE) +
    ggplot2::geom_point(ggplot2::aes(y = .data$agreement)) +
    ggplot2::geom_point(ggplot2::aes(y = .data$agreement), chosen, shape = 1, size = 5) +
    ggplot2::scale_colour_manual(NULL, values = c("black", "grey40", "grey40", missing_grey)) +
    ggplot2::scale_linetype_manual(NULL, values = c("solid", "dashed", "dotted", "solid")) +
    ggplot2::scale_y_continuous(limits = 0:1, labels = percent) +
    ggplot2::labs(x = "Features in the panel", y = "Held-out patients")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_explain_subtype <- function(object, top = 15, ...) {
  chkDots(...)
  shown <- object[rank(-abs(object$contribution), ties.method = "first") <= top, ]
  shown$favours <- replace(shown$subtype, shown$contribution < 0, shown$runner_up[1])
  pair <- subtype_label(c(as.character(shown$subtype[1]), as.character(shown$runner_up[1])))
  new_plot(shown, .data$contribution, seq_along(.data$contribution), fill = .data$favours) +
    ggplot2::geom_col(orientation = "y", width = 0.8) +
    ggplot2::geom_vline(xintercept = 0, linewidth = 0.3) +
    subtype_scale(object, "fill", name = "Speaks for") +
    rows_with_notes(sprintf("%s (%s)", shown$feature, shown$omic), sprintf("z = %+.1f", shown$z_score)) +
    ggplot2::labs(
      x = "Contribution to the difference in probability",
      subtitle = sprintf("%s: %s rather than %s", shown$sample[1], pair[1], pair[2])
    ) +
    without_y_lines()
}

# nolint end
