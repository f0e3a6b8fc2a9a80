# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_select_k <- function(object, used = object$k[object$chosen], ...) {
  chkDots(...)
  criteria <- intersect(c("stability", "silhouette", "eigengap", "score"), names(object))
  long <- stacked(object, criteria)
  new_plot(object, .data$k, .data$value) +
    list(if (nrow(object) > 1) ggplot2::geom_line(data = long, colour = "grey50", na.rm = TRUE)) +
    ggplot2::geom_point(data = long, na.rm = TRUE) +
    ggplot2::geom_point(data = long[long$k %in% used, ], shape = 1, size = 5, na.rm = TRUE) +
    ggplot2::facet_wrap("measure", scales = "free_y") +
    ggplot2::scale_x_continuous("Number of subtypes", breaks = object$k) +
    ggplot2::scale_y_continuous(NULL, expand = ggplot2::expansion(0.1)) +
    ggplot2::labs(subtitle = if (isFALSE(object$has_structure[1])) "No structure was found")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_embedding_table <- function(object, type = c("embedding", "silhouette"), ...) {
  chkDots(...)
  if (match.arg(type) == "silhouette") {
    return(silhouette_plot(object))
  }
  new_plot(object, .data$pc1, .data$pc2, colour = .data$subtype) +
    ggplot2::geom_point() +
    subtype_scale(object) +
    ggplot2::labs(x = "First principal component", y = "Second principal component")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_consensus <- function(object, ...) {
  chkDots(...)
  jaccard <- sprintf("%s (%.2f)", object$subtypes$subtype, object$subtypes$jaccard)
  pairs_plot(object$pairs, "consensus", "Share of refits\nin one subtype") +
    subtype_scale(object$pairs, name = "Subtype (Jaccard)", breaks = object$subtypes$subtype, labels = jaccard) +
    ggplot2::labs(
      subtitle = sprintf("Consensus of refits: PAC = %.2f", object$pac),
      caption = paste(strwrap(object$method, 90), collapse = "\n")
    ) +
    ggplot2::theme(plot.caption = ggplot2::element_text(hjust = 0), plot.caption.position = "plot")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_consensus_table <- function(object, ...) {
  chkDots(...)
  pairs_plot(object, "probability", "Probability of\nsharing a subtype") +
    subtype_scale(object) +
    ggplot2::labs(subtitle = "One fit's probabilities, without resampling")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_prediction <- function(object, ...) {
  chkDots(...)
  columns <- grep("^prob_", names(object), value = TRUE)
  subtypes <- sub("^prob_", "", columns)
  sorted <- object[order(object$subtype, -object$confidence), ]
  call <- in_order(ifelse(is.na(sorted$subtype), "No call", as.character(sorted$subtype)))
  sorted$position <- seq_along(call) + as.integer(call) * ceiling(length(call) / 80)
  plot <- new_plot(object, .data$position) +
    ggplot2::geom_col(
      ggplot2::aes(y = .data$value, fill = .data$measure), stacked(sorted, columns, subtypes),
      width = 1, na.rm = TRUE
    ) +
    subtype_scale(object, "fill", subtype_colours(object, subtypes)) +
    ggplot2::scale_x_continuous(
      breaks = as.vector(tapply(sorted$position, call, mean)), labels = levels(call), guide = slanted(levels(call))
    ) +
    ggplot2::labs(x = "Patients, by their subtype", y = "Probability")
  if (!any(sorted[["outlier"]])) {
    return(plot)
  }
  plot +
    ggplot2::geom_point(ggplot2::aes(y = 1.03, shape = "Outlier"), sorted[sorted$outlier, ]) +
    ggplot2::scale_shape_manual(NULL, values = 4)
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_combine_subtypes <- autoplot.omicsub_prediction

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_alternative_subtypes <- function(object, ...) {
  chkDots(...)
  found <- attr(object, "summary")
  new_plot(found, .data$stability, seq_along(.data$stability)) +
    ggplot2::geom_col(orientation = "y", width = 0.7, fill = "grey50") +
    rows_with_notes(in_words(found$partition), found$driven_by, "Driven by") +
    ggplot2::expand_limits(x = 0:1) +
    ggplot2::labs(x = "Stability (adjusted Rand index under resampling)") +
    without_y_lines()
}

# nolint end

silhouette_plot <- function(table) {
  table <- table[order(table$subtype, -table$silhouette), ]
  table <- table[!is.na(table$silhouette), ]
  new_plot(table, seq_along(.data$silhouette), .data$silhouette, fill = .data$subtype) +
    ggplot2::geom_col(width = 1) +
    subtype_scale(table, "fill") +
    ggplot2::scale_x_continuous("Patients", breaks = NULL) +
    ggplot2::labs(y = paste("Silhouette width in the", table$silhouette_space[1]))
}

pairs_plot <- function(pairs, column, name) {
  new_plot(pairs, .data$column, .data$row) +
    ggplot2::geom_raster(ggplot2::aes(fill = .data[[column]])) +
    ggplot2::geom_rug(
      ggplot2::aes(colour = .data$subtype), rows_where(function(pairs) pairs$column == 1),
      sides = "l", linewidth = 1.5
    ) +
    ggplot2::scale_fill_gradient(name, low = "white", high = "black", limits = 0:1) +
    ggplot2::scale_y_reverse(breaks = NULL) +
    ggplot2::coord_fixed() +
    ggplot2::labs(x = "Patients", y = "Patients") +
    without_axes()
}
