# The layout of the attribute is stored by saveRDS(): a change needs a new version and a migration.
fit_version <- 1L

new_fit <- function(result) {
  details <- c(list(version = fit_version), result[c("method", "k", "params", "tables", "model")])
  assignments <- with_subtype_factor(result$assignments, result$k)
  structure(assignments, omicsub = details, class = c("omicsub_fit", "data.frame"))
}

with_subtype_factor <- function(assignments, k) {
  assignments$sample <- as.character(assignments$sample)
  assignments$subtype <- factor(assignments$subtype, seq_len(k))
  assignments
}

fit_details <- function(fit) {
  details <- attr(fit, "omicsub")
  if (is.null(details)) abort("This is not a fit, or has lost its model: use the result of smmsn() as it came.")
  if (details$version > fit_version) abort("This fit was made by a newer omicsub: upgrade to use it.")
  details
}

# Any labels will do; a fit brings its tables along.
record_to_python <- function(x) {
  record <- list(assignments = labels_to_python(x))
  if (is.null(attr(x, "omicsub"))) {
    return(record)
  }
  details <- fit_details(x)
  c(record, details[c("method", "params")], list(call = details$call, tables = lapply(details$tables, frame_to_python)))
}
