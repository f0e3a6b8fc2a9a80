# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_pathway_gsea <- function(object, top = 8, ...) {
  chkDots(...)
  shown <- object[object$pathway %in% object$pathway[turn_in(object$subtype) <= top], ]
  highest <- shown[order(-shown$nes), ]
  highest <- highest[!duplicated(highest$pathway), ]
  significant <- rows_where(function(table) table$p_adjusted <= 0.05)
  new_plot(shown, .data$subtype, .data$pathway) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$nes), colour = "white") +
    ggplot2::geom_point(ggplot2::aes(shape = "FDR up to 0.05"), significant, fill = "white") +
    diverging_fill("NES", max(abs(shown$nes), 2, na.rm = TRUE)) +
    ggplot2::scale_shape_manual(NULL, values = c(`FDR up to 0.05` = 21), limits = "FDR up to 0.05") +
    ggplot2::scale_y_discrete(NULL, limits = rev(highest$pathway[order(highest$subtype)]), labels = pathway_label) +
    subtype_axis(object) +
    ggplot2::theme(axis.line = ggplot2::element_blank(), axis.ticks = ggplot2::element_blank())
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_pathway_enrichment <- function(object, top = 4, ...) {
  chkDots(...)
  shown <- object[turn_in(object$subtype) <= top, ]
  shown <- shown[order(shown$subtype), ]
  names <- sprintf("%s (%s)", pathway_label(shown$pathway), shown$direction)
  new_plot(shown, -log10(pmax(.data$p_adjusted, 1e-300)), seq_along(.data$pathway), fill = .data$subtype) +
    ggplot2::geom_col(orientation = "y", width = 0.8) +
    ggplot2::geom_vline(xintercept = -log10(0.05), linetype = "dashed") +
    subtype_scale(object, "fill") +
    ggplot2::scale_y_reverse(NULL, breaks = seq_along(names), labels = names) +
    ggplot2::labs(x = "-log10 adjusted p (dashed: 0.05)")
}

# nolint end

pathway_label <- function(names) {
  ifelse(startsWith(names, "HALLMARK_"), gsub("_", " ", sub("^HALLMARK_", "", names)), names)
}
