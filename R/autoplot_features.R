# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_heatmap_table <- function(object, ...) {
  chkDots(...)
  cells <- as_frame(object)
  cells$block <- in_order(ifelse(cells$track, "", cells$omic))
  # Two omics may have a feature of the same name.
  cells$row <- top_down(paste0(as.integer(cells$block), ":", cells$feature))
  strip <- cells[!duplicated(cells$position), ]
  strip$block <- factor("", unique(c("", levels(cells$block))))
  strip$row <- factor("0:Subtype", c(levels(cells$row), "0:Subtype"))
  cells <- within_levels(cells, strip[c("block", "row")])
  tracks <- track_colours(cells[cells$track, ])
  strip$colour <- unname(subtype_colours(object)[as.character(strip$subtype)])
  new_plot(object, .data$position, .data$row) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$z_score), cells[!cells$track, ]) +
    ggplot2::geom_tile(ggplot2::aes(fill = I(.data$colour)), rbind(tracks$cells, strip)) +
    diverging_fill("z-score", 2.5) +
    colour_key(c(subtype_key(strip), tracks$key), strip[1, ]) +
    ggplot2::facet_grid(ggplot2::vars(.data$block), ggplot2::vars(.data$subtype), scales = "free", space = "free") +
    ggplot2::scale_x_continuous(NULL, expand = c(0, 0)) +
    ggplot2::scale_y_discrete(NULL, labels = function(rows) sub("^[0-9]+:", "", rows), expand = c(0, 0)) +
    without_axes() +
    ggplot2::theme(axis.text.y = ggplot2::element_text(size = 7), strip.text.x = ggplot2::element_blank())
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_pathway_scores <- function(object, subtypes, top = 24, ...) {
  if (missing(subtypes)) abort("The plot of pathway scores needs `subtypes`.")
  scores <- t(as.matrix(as_frame(object)[names(object) != "sample"]))
  dimnames(scores) <- list(pathway_label(rownames(scores)), if (is.null(sample_positions(object))) object$sample)
  # As mere labels, since a fit would have its batches taken out a second time.
  if (is_fit(subtypes)) subtypes <- structure(subtypes, omicsub = NULL, colours = fit_details(subtypes)$colours)
  ggplot2::autoplot(heatmap_table(subtypes, list(ssGSEA = scores), top = top, kinds = "as_is", ...))
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_subtype_markers <- function(object, top = 3, ...) {
  chkDots(...)
  object <- object[!is.na(object$p_adjusted), ]
  strongest <- rows_where(function(table) turn_in(table$omic, table$subtype) <= top & table$p_adjusted <= 0.05)
  new_plot(object, .data$effect_size, -log10(pmax(.data$p_adjusted, 1e-300)), colour = .data$subtype) +
    ggplot2::geom_hline(yintercept = -log10(0.05), linetype = "dashed", colour = "grey50") +
    ggplot2::geom_point(size = 0.8, alpha = 0.6, na.rm = TRUE) +
    feature_names(strongest) +
    ggplot2::facet_wrap(ggplot2::vars(omic = in_order(.data$omic)), scales = "free") +
    subtype_scale(object) +
    ggplot2::scale_x_continuous("Effect size, against the other subtypes", expand = ggplot2::expansion(0.15)) +
    ggplot2::scale_y_continuous("-log10 adjusted p (dashed: 0.05)", expand = ggplot2::expansion(c(0.03, 0.12)))
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_subtype_signatures <- autoplot.omicsub_subtype_markers

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_violin_table <- function(object, ...) {
  chkDots(...)
  object$panel <- in_order(sprintf("%s (%s)", object$feature, object$omic))
  violins(object) + ggplot2::labs(y = "Value (counts as log2)")
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_omics_importance <- function(object, ...) {
  chkDots(...)
  bars <- if (is.null(object[["region"]])) object$omic else paste0(object$omic, ": ", object$region)
  new_plot(object, .data$importance, top_down(bars)) +
    ggplot2::geom_col() +
    ggplot2::labs(x = "Share of the forest's importance", y = NULL)
}

# nolint end

within_levels <- function(table, factors) {
  table[names(factors)] <- Map(function(column, like) factor(column, levels(like)), table[names(factors)], factors)
  table
}

# Each track has a hue, from light to dark in the order of its levels or values. Many levels with no order get many.
track_colours <- function(cells) {
  hues <- c("#3F007D", "#00441B", "#7F2704", "#252525", "#08306B", "#67001F")
  cells$colour <- rep(missing_grey, nrow(cells))
  key <- character()
  for (feature in unique(cells$feature)) {
    own <- which(cells$feature == feature & !is.na(cells$value))
    if (!length(own)) next
    own <- own[order(cells$value[own])]
    hue <- hues[(match(feature, unique(cells$feature)) - 1) %% length(hues) + 1]
    shades <- grDevices::colorRampPalette(c("white", hue))(120)[20:120]
    values <- cells$value[own] - cells$value[own[1]]
    cells$colour[own] <- shades[1 + round(100 * values / max(values, 1e-12))]
    levels <- as.character(cells$level[own])
    if (!anyNA(levels) && !cells$ordered[own[1]] && length(unique(levels)) > 2) {
      cells$colour[own] <- grDevices::hcl.colors(length(unique(levels)), "Set 2")[in_order(levels)]
    }
    shown <- if (anyNA(levels)) unique(c(1, length(own))) else which(!duplicated(levels))
    text <- if (anyNA(levels)) signif(cells$value[own], 3) else levels
    key[paste0(feature, ": ", text[shown])] <- cells$colour[own[shown]]
  }
  list(cells = cells, key = c(key, if (anyNA(cells$value)) c(Missing = missing_grey)))
}

feature_names <- function(rows) {
  ggplot2::geom_text(
    ggplot2::aes(label = .data$feature), rows,
    size = 2.6, vjust = -0.6, check_overlap = TRUE, show.legend = FALSE, na.rm = TRUE
  )
}

# One for each subtype in each `panel`.
violins <- function(table) {
  enough <- rows_where(function(table) stats::ave(!is.na(table$value), table$panel, table$subtype, FUN = sum) > 2)
  new_plot(table, .data$subtype, .data$value) +
    ggplot2::geom_violin(
      ggplot2::aes(fill = .data$subtype), enough,
      colour = NA, alpha = 0.6, scale = "width", na.rm = TRUE
    ) +
    ggplot2::geom_boxplot(width = 0.15, linewidth = 0.3, outlier.size = 0.5, na.rm = TRUE) +
    ggplot2::facet_wrap("panel", scales = "free_y") +
    subtype_scale(table, "fill", guide = "none") +
    subtype_axis(table)
}

subtype_axis <- function(table) {
  subtypes <- levels(droplevels(as.factor(table$subtype)))
  ggplot2::scale_x_discrete("Subtype", limits = subtypes, guide = slanted(subtypes))
}
