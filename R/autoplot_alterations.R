# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_oncoprint_table <- function(object, ...) {
  chkDots(...)
  colours <- unlist(call_python("alteration_colours"))
  genes <- object[!duplicated(object$gene), ]
  object$row <- match(object$gene, genes$gene) + 1
  object$alteration[is.na(object$alteration)] <- "Not sequenced"
  strip <- object[!duplicated(object$position), ]
  strip$colour <- unname(subtype_colours(object)[as.character(strip$subtype)])
  new_plot(object, .data$position, .data$row) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$alteration), height = 0.85) +
    ggplot2::geom_tile(ggplot2::aes(y = 1, fill = I(.data$colour)), strip, height = 0.85) +
    ggplot2::facet_grid(cols = ggplot2::vars(.data$subtype), scales = "free_x", space = "free_x") +
    ggplot2::scale_fill_manual(NULL, values = colours, breaks = setdiff(names(colours), "Wild type")) +
    ggplot2::scale_x_continuous(NULL, expand = c(0, 0)) +
    rows_with_notes(
      c("Subtype", sprintf("%s (%s)", genes$gene, percent(genes$frequency))), c("adjusted p", p_text(genes$p_adjusted))
    ) +
    colour_key(subtype_key(strip), strip[1, ]) +
    without_axes() +
    ggplot2::theme(strip.text = ggplot2::element_blank())
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_burden_table <- function(object, ...) {
  chkDots(...)
  # Hypermutated tumours would flatten the rest.
  counted <- object$measure == "mutation_burden"
  object$value[counted] <- log10(object$value[counted] + 1)
  object$panel <- in_order(burden_label(object, ifelse(counted, "log10(1 + %s)", "%s")))
  violins(object) + ggplot2::labs(y = NULL)
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_subtype_burden <- function(object, ...) {
  chkDots(...)
  object$panel <- in_order(paste0(burden_label(object), "\np = ", p_text(object$p_value)))
  new_plot(object, .data$subtype, .data$median, colour = .data$subtype) +
    ggplot2::geom_pointrange(ggplot2::aes(ymin = .data$lower_quartile, ymax = .data$upper_quartile), na.rm = TRUE) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    subtype_scale(object, guide = "none") +
    subtype_axis(object) +
    ggplot2::labs(y = "Median and quartiles")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_copy_number_table <- function(object, ...) {
  chkDots(...)
  starts <- tapply(object$position, object$chromosome, min) - 0.5
  ends <- tapply(object$position, object$chromosome, max) + 0.5
  shaded <- data.frame(starts, ends)[seq_along(starts) %% 2 == 0, ]
  wide <- ends - starts >= max(ends) / 60
  new_plot(object) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$starts, xmax = .data$ends), shaded,
      ymin = -Inf, ymax = Inf, fill = "grey94"
    ) +
    ggplot2::geom_col(
      ggplot2::aes(.data$position, ifelse(.data$direction == "gain", 1, -1) * .data$frequency, fill = .data$direction),
      width = 1, position = "identity", na.rm = TRUE
    ) +
    ggplot2::geom_hline(yintercept = 0, linewidth = 0.3) +
    ggplot2::facet_wrap("subtype", ncol = 1, labeller = by_subtype()) +
    ggplot2::scale_fill_manual(NULL, values = c(gain = red, loss = blue), labels = in_words) +
    ggplot2::scale_x_continuous(breaks = ((starts + ends) / 2)[wide], labels = names(starts)[wide], expand = c(0, 0)) +
    ggplot2::scale_y_continuous(limits = c(-1, 1), labels = function(share) percent(abs(share))) +
    ggplot2::labs(x = "Chromosome", y = "Patients") +
    ggplot2::theme(axis.ticks.x = ggplot2::element_blank(), axis.text.x = ggplot2::element_text(size = 7))
}

# nolint end

burden_label <- function(table, unit = "%s") paste0(in_words(table$measure), "\n", sprintf(unit, table$unit))
