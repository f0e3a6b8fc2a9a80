# nolint start: object_name_linter, object_length_linter.

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_audit_subtypes <- function(object, ...) {
  chkDots(...)
  same <- tolower(object$check) == tolower(object$variable)
  names <- ifelse(same, object$check, paste0(object$check, ": ", object$variable))
  marked_bars(object, object$effect, object$alarm, "Alarm", names, paste("p =", p_text(object$p_value))) +
    ggplot2::labs(x = "Effect size", caption = paste(unique(object$measure), collapse = "; "))
}

#' @rdname autoplot.results
#' @exportS3Method ggplot2::autoplot
autoplot.omicsub_clinical_association <- function(object, ...) {
  chkDots(...)
  tested <- object[!is.na(object$p_value), ]
  notes <- paste("adjusted p =", p_text(tested$p_adjusted))
  marked_bars(tested, tested$effect_size, tested$p_adjusted <= 0.05, "FDR up to 0.05", tested$variable, notes) +
    ggplot2::labs(x = "Effect size")
}

# nolint end
