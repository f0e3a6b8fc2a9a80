# A fit is a data frame whose attribute "omicsub" holds plain data, so that it survives saveRDS(): the `record` of every
# step as JSON, `tables` about the fit, each patient's `batch` and covariates (`adjust`), the `assays` used, and the
# `model` file's bytes, which carry their checksum. A change to this layout needs a new version and a migration.
fit_version <- 2L

new_fit <- function(result) {
  keep_live(result$model, result$live)
  details <- c(list(version = fit_version), result[c("method", "k", "record", "tables", "batch", "adjust", "model")])
  assignments <- with_subtype_factor(result$assignments, result$k)
  structure(assignments, omicsub = details, class = c("omicsub_fit", "data.frame"))
}

with_subtype_factor <- function(assignments, k) {
  assignments$sample <- as.character(assignments$sample)
  assignments$subtype <- factor(assignments$subtype, seq_len(k))
  assignments
}

is_fit <- function(x) !is.null(attr(x, "omicsub"))

# Always in the current layout.
fit_details <- function(fit) {
  if (!is_fit(fit)) abort("This is not a fit, or has lost its model: use the result of smmsn() as it came.")
  details <- attr(fit, "omicsub")
  if (details$version > fit_version) abort("This fit was made by a newer omicsub: upgrade to use it.")
  if (details$version == 1) from_version_1(details) else details
}

# Python migrates the model, and makes its record. The patients' batches were not stored, but the call has the name of
# any column that held them.
from_version_1 <- function(details) {
  details$record <- call_python("record", model = live_model(details$model))
  if (details$method %in% c("snf", "nemo")) details$tables$omic_weights <- NULL
  if (is.numeric(details$assays)) details$assays <- details$tables$preprocessing$omic
  if (!is.null(details[["call"]])) details$batch_column <- Find(is.character, list(str2lang(details$call)$batch))
  details
}

# What stands in `sample` where the omics had no names for their columns; otherwise NULL. Version 1 counted from 0.
sample_positions <- function(x) {
  if (!is.null(count <- attr(x, "unnamed_samples"))) {
    return(as.character(seq_len(count)))
  }
  samples <- if (identical(attr(x, "omicsub")$version, 1L)) attr(x, "omicsub")$tables$embedding$sample
  if (is.integer(samples)) as.character(samples)
}

# Any labels will do. A fit brings its record, batches and covariates, and those of its `tables` that are named.
fit_to_python <- function(x, tables = character()) {
  labels <- list(assignments = labels_to_python(x))
  if (!is_fit(x)) {
    return(labels)
  }
  details <- fit_details(x)
  tables <- c(details$tables[intersect(tables, names(details$tables))], details[c("batch", "adjust")])
  tables <- lapply(Filter(Negate(is.null), tables), frame_to_python)
  c(labels, list(record = details$record, tables = tables, positions = sample_positions(x), call = details[["call"]]))
}

# The batches to send beside a fit, which brings its own unless it is of version 1.
batch_beside <- function(fit, batch, omics) {
  column <- if (is.null(batch) && is_fit(fit)) fit_details(fit)$batch_column
  batch_to_python(if (isTRUE(column %in% names(sample_table(omics)))) column else batch, omics)
}

# Opening a model takes longer than assigning a patient, so the last one that was made or used stays open in Python.
live_model <- function(bytes) {
  if (!identical(bytes, state$last_model$bytes)) keep_live(bytes, call_python("open_model", content = bytes))
  state$last_model$object
}

keep_live <- function(bytes, object) {
  state$last_model <- list(bytes = bytes, object = object)
}
