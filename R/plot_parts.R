# What the plots share.

red <- "#B2182B"
blue <- "#2166AC"
missing_grey <- "#BFBFBF"

new_plot <- function(table, ...) {
  if (!nrow(table)) abort("This result has no rows to plot.")
  ggplot2::ggplot(table, ggplot2::aes(...)) +
    ggplot2::theme_classic() +
    ggplot2::theme(strip.background = ggplot2::element_blank())
}

# For tiles, which need no frame.
without_axes <- function() {
  ggplot2::theme(
    axis.line = ggplot2::element_blank(), axis.ticks = ggplot2::element_blank(),
    axis.text.x = ggplot2::element_blank(), panel.spacing = ggplot2::unit(3, "pt")
  )
}

# By level, so that a subtype keeps its colour where another has no rows.
subtype_colours <- function(table, subtypes = levels(as.factor(table$subtype))) {
  stored <- stored_colours(table)
  if (all(subtypes %in% names(stored))) {
    return(stored)
  }
  stats::setNames(call_python("colours", count = length(subtypes)), subtypes)
}

subtype_scale <- function(table, aesthetics = "colour", colours = subtype_colours(table), name = "Subtype", ...) {
  ggplot2::scale_colour_manual(name, values = colours, aesthetics = aesthetics, na.value = missing_grey, ...)
}

subtype_label <- function(subtypes) sub("^([0-9]+)$", "Subtype \\1", subtypes)

by_subtype <- function() ggplot2::labeller(subtype = subtype_label)

diverging_fill <- function(name, limit) {
  ggplot2::scale_fill_gradient2(
    name,
    low = blue, high = red, na.value = missing_grey, limits = c(-limit, limit),
    oob = function(x, range) pmin(pmax(x, range[1]), range[2])
  )
}

in_order <- function(x) factor(x, unique(x))

top_down <- function(x) factor(x, rev(unique(x)))

percent <- function(share) sprintf("%.0f%%", 100 * share)

p_text <- function(p) ifelse(is.na(p), "", sprintf("%.2g", p))

in_words <- function(name) sub("^(.)", "\\U\\1", gsub("_", " ", name), perl = TRUE)

# A layer's data: the rows of the plot's table that `choose` picks.
rows_where <- function(choose) function(table) table[which(choose(table)), , drop = FALSE]

# Each row's turn within its group.
turn_in <- function(...) stats::ave(seq_along(..1), ..., FUN = seq_along)

# Several columns as `measure` and `value`.
stacked <- function(table, columns, labels = in_words(columns)) {
  long <- as_frame(table)[rep(seq_len(nrow(table)), length(columns)), setdiff(names(table), columns), drop = FALSE]
  long$measure <- factor(rep(labels, each = nrow(table)), unique(labels))
  long$value <- unlist(as_frame(table)[columns], use.names = FALSE)
  long
}

# Text to the right of each row, top row first. It is an axis, so that it never overlaps the data.
rows_with_notes <- function(names, notes, title = NULL) {
  at <- seq_along(names)
  ggplot2::scale_y_reverse(
    NULL,
    breaks = at, labels = names, limits = c(length(at) + 0.5, 0.5), expand = c(0, 0),
    sec.axis = ggplot2::dup_axis(name = title, labels = notes)
  )
}

without_y_lines <- function() {
  ggplot2::theme(axis.line.y = ggplot2::element_blank(), axis.ticks.y = ggplot2::element_blank())
}

slanted <- function(labels) ggplot2::guide_axis(angle = if (sum(nchar(labels)) > 12) 40 else 0)

# A ggplot has one scale of fill, so a second legend is hung on unseen points at one of the `cells`.
colour_key <- function(colours, cells) {
  entries <- cells[rep(1, length(colours)), ]
  entries$key <- factor(names(colours), names(colours))
  list(
    ggplot2::geom_point(ggplot2::aes(colour = .data$key), entries, alpha = 0, shape = 15, size = 4),
    ggplot2::scale_colour_manual(
      NULL,
      values = colours,
      guide = ggplot2::guide_legend(
        override.aes = list(alpha = 1), keyheight = ggplot2::unit(12, "pt"),
        ncol = ceiling(length(colours) / 26), order = 1
      )
    )
  )
}

subtype_key <- function(strip) {
  first <- strip[!duplicated(strip$subtype), ]
  stats::setNames(first$colour, subtype_label(first$subtype))[order(first$subtype)]
}

# A bar for each row, in red where it is `marked`.
marked_bars <- function(table, lengths, marked, meaning, names, notes) {
  table[c("length", "marked")] <- list(lengths, marked)
  new_plot(table, .data$length, seq_along(.data$length), fill = .data$marked) +
    ggplot2::geom_col(orientation = "y", width = 0.7, na.rm = TRUE) +
    ggplot2::scale_fill_manual(NULL, values = c(`TRUE` = red, `FALSE` = "grey60"), breaks = "TRUE", labels = meaning) +
    rows_with_notes(names, notes) +
    ggplot2::expand_limits(x = 0:1) +
    ggplot2::theme(legend.position = "top") +
    without_y_lines()
}
