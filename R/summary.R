#' Print and summarise a fit
#'
#' @param x,object A fit.
#' @param n How many patients to show.
#' @param data Clinical data, to which the subtypes are joined by sample.
#' @param ... Not used.
#' @return `tidy()` gives a row per subtype, `glance()` one row for the fit, and `augment()` a row per patient, with
#'   `.subtype` and `.confidence`. `summary()` gives a list of data frames: `overview`, `sizes`, `preprocessing`,
#'   `k_evidence`, `dropped`, `embedding`; except for SNF and NEMO, the `omic_weights` and the samples that were
#'   `flagged` as noisy or duplicated; and, for the deep models, the loss `history`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' summary(fit)
#' glance(fit)
#' head(augment(fit, acc$clinical))
#' @export
summary.omicsub_fit <- function(object, ...) {
  chkDots(...)
  tables <- c(list(overview = glance(object), sizes = tidy(object)), fit_details(object)$tables)
  structure(tables, class = "summary.omicsub_fit")
}

#' @export
print.summary.omicsub_fit <- function(x, ...) {
  shown <- intersect(c("overview", "sizes", "omic_weights", "preprocessing", if (NROW(x$flagged)) "flagged"), names(x))
  for (name in shown) {
    writeLines(paste0("$", name))
    print(x[[name]], digits = 3, row.names = FALSE)
    writeLines("")
  }
  others <- setdiff(names(x), shown)
  writeLines(paste("Also:", toString(paste0("$", others))))
  invisible(x)
}
