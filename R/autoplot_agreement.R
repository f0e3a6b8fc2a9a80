# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_agreement_table <- function(object, ...) {
  chkDots(...)
  flows <- as_frame(object)
  flows$axis <- as.integer(in_order(flows$labeling))
  first <- flows[flows$axis == 1, ]
  flows$origin <- factor(first$subtype[match(flows$flow, first$flow)], unique(first$subtype))
  starts <- !duplicated(flows[c("axis", "subtype")])
  strata <- flows[starts, ]
  strata$end <- flows$end[c(starts[-1], TRUE)]
  strata$subtype[is.na(strata$subtype)] <- "none"
  strata$middle <- (strata$start + strata$end) / 2
  half <- 0.14
  new_plot(object) +
    ggplot2::geom_ribbon(
      ggplot2::aes(.data$x, ymin = .data$start, ymax = .data$end, group = .data$ribbon, fill = .data$origin),
      ribbons(flows, half),
      alpha = 0.6
    ) +
    ggplot2::geom_rect(
      ggplot2::aes(xmin = .data$axis - half, xmax = .data$axis + half, ymin = .data$start, ymax = .data$end), strata,
      fill = "grey95", colour = "grey30", linewidth = 0.3
    ) +
    ggplot2::geom_text(ggplot2::aes(.data$axis, .data$middle, label = .data$subtype), strata, size = 3) +
    subtype_scale(object, "fill", subtype_colours(object, levels(flows$origin)), guide = "none") +
    ggplot2::scale_x_continuous(NULL, breaks = unique(flows$axis), labels = unique(flows$labeling)) +
    ggplot2::scale_y_reverse("Patients") +
    ggplot2::theme(axis.line.x = ggplot2::element_blank(), axis.ticks.x = ggplot2::element_blank())
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_compare_subtypes <- function(object, ...) {
  chkDots(...)
  columns <- grep("^ari_", names(object), value = TRUE)
  long <- stacked(object, columns, sub("^ari_", "", columns))
  new_plot(object, .data$measure, top_down(.data$labeling)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$value), long, colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = sprintf("%.2f", .data$value)), long) +
    ggplot2::scale_fill_gradient("Adjusted\nRand index", low = "white", high = "#6BAED6", na.value = missing_grey) +
    ggplot2::expand_limits(fill = 0:1) +
    ggplot2::labs(x = NULL, y = NULL) +
    ggplot2::theme(axis.line = ggplot2::element_blank(), axis.ticks = ggplot2::element_blank())
}

# nolint end

# Each flow's outline from one axis to the next, as an S-shaped curve.
ribbons <- function(flows, half, points = 30) {
  left <- flows[flows$axis < max(flows$axis), ]
  right <- flows[match(paste(left$axis + 1, left$flow), paste(flows$axis, flows$flow)), ]
  ribbon <- rep(seq_len(nrow(left)), each = points)
  along <- seq(0, 1, length.out = points)
  shift <- (right$start - left$start)[ribbon] * (1 - cos(pi * along)) / 2
  data.frame(
    ribbon,
    origin = left$origin[ribbon], x = left$axis[ribbon] + half + (1 - 2 * half) * along,
    start = left$start[ribbon] + shift, end = left$end[ribbon] + shift
  )
}
