method_names <- c(smmsn = "SMMSN", wgme = "Subtype-WGME", snf = "SNF", nemo = "NEMO")

#' Print and summarise a fit
#'
#' @param x,object A fit.
#' @param n How many patients to show.
#' @param data Clinical data, to which the subtypes are joined by sample.
#' @param ... Not used.
#' @return `tidy()` gives a row per subtype, `glance()` one row for the fit, and `augment()` a row per patient, with
#'   `.subtype` and `.confidence`. `summary()` gives a list of data frames: `overview`, `sizes`, `preprocessing`,
#'   `omic_weights`, `k_evidence`, `dropped`, `embedding` and, for the deep models, the loss `history`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_nemo(acc$omics, k = 3)
#' summary(fit)
#' glance(fit)
#' head(augment(fit, acc$clinical))
#' @export
summary.omicsub_fit <- function(object, ...) {
  tables <- c(list(overview = glance(object), sizes = tidy(object)), fit_details(object)$tables)
  structure(tables, class = "summary.omicsub_fit")
}

#' @export
print.summary.omicsub_fit <- function(x, ...) {
  for (name in c("overview", "sizes", "omic_weights", "preprocessing")) {
    writeLines(paste0("$", name))
    print(x[[name]], digits = 3, row.names = FALSE)
    writeLines("")
  }
  others <- intersect(c("k_evidence", "dropped", "history", "embedding"), names(x))
  writeLines(paste("Also:", toString(paste0("$", others))))
  invisible(x)
}

#' @rdname summary.omicsub_fit
#' @export
print.omicsub_fit <- function(x, n = 6, ...) {
  details <- attr(x, "omicsub")
  if (is.null(details)) {
    return(print(as.data.frame(x), ...))
  }
  sizes <- if (nrow(x)) paste0(" of ", nrow(x), " patients (", toString(table(x$subtype)), ")")
  writeLines(paste0(method_names[[details$method]], ": ", details$k, " subtypes", sizes))
  if (isFALSE(details$tables$k_evidence$has_structure[1])) {
    writeLines("No structure was found: the patients look like one population.")
  }
  shown <- utils::head(as.data.frame(x), n)
  shown[] <- lapply(shown, function(column) if (is.double(column)) round(column, 3) else column)
  if (nrow(shown)) print(shown)
  if (nrow(x) > n) writeLines(paste("... and", nrow(x) - n, "more patients"))
  invisible(x)
}

#' @rdname summary.omicsub_fit
#' @export
tidy.omicsub_fit <- function(x, ...) {
  like_subtypes(call_python("sizes", fit = list(assignments = labels_to_python(x))), x)
}

#' @rdname summary.omicsub_fit
#' @export
glance.omicsub_fit <- function(x, ...) {
  call_python("overview", fit = record_to_python(x))
}

#' @rdname summary.omicsub_fit
#' @export
augment.omicsub_fit <- function(x, data = NULL, ...) {
  data <- if (is.null(data)) data.frame(sample = x$sample) else as.data.frame(data, optional = TRUE)
  found <- subtypes_for(if ("sample" %in% names(data)) data$sample else rownames(data), x)
  data[paste0(".", names(found))] <- found
  data
}
