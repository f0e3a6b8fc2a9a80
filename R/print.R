method_names <- c(smmsn = "SMMSN", wgme = "Subtype-WGME", graph = "FusedGraph", snf = "SNF", nemo = "NEMO")

#' @rdname summary.omicsub_fit
#' @export
print.omicsub_fit <- function(x, n = 6, ...) {
  details <- attr(x, "omicsub")
  if (is.null(details) || !"sample" %in% names(x)) {
    return(print(as.data.frame(x), ...))
  }
  sizes <- if (nrow(x)) paste0(" of ", nrow(x), " patients (", toString(table(x$subtype)), ")")
  writeLines(paste0(method_names[[details$method]], ": ", length(model_levels(details)), " subtypes", sizes))
  if (isFALSE(details$tables$k_evidence$has_structure[1])) {
    writeLines("No structure was found: the patients look like one population.")
  }
  if (NROW(details$tables$flagged)) {
    writeLines(paste("Samples flagged as noisy or duplicated:", nrow(details$tables$flagged), "(see summary())."))
  }
  shown <- utils::head(as.data.frame(x), n)
  shown[] <- lapply(shown, function(column) if (is.double(column)) round(column, 3) else column)
  if (nrow(shown)) print(shown)
  if (nrow(x) > n) writeLines(paste("... and", nrow(x) - n, "more patients"))
  invisible(x)
}
