# A fit is a data frame whose attribute "omicsub" holds plain data, so that it survives saveRDS(): the `record` of every
# step as JSON, `tables` about the fit, each patient's `batch`, covariates (`adjust`) and subtype (`labels`), the
# `assays` used, any names' `colours`, and the `model` file's bytes, which carry their checksum. A panel is a list of
# tables with the same attribute. A change to this layout needs a new version and a migration.
fit_version <- 2L

new_fit <- function(result) {
  details <- with_model(list(version = fit_version), result)
  if (result$method == "panel") {
    return(new_panel(result$tables, details))
  }
  rows <- result$assignments
  rows$sample <- as.character(rows$sample)
  rows$subtype <- factor(rows$subtype, model_levels(details))
  details <- c(details, result[c("tables", "batch", "adjust")], list(labels = rows[c("sample", "subtype")]))
  structure(rows, omicsub = details, class = c("omicsub_fit", "data.frame"))
}

new_panel <- function(tables, details) {
  tables$features <- like_model(tables$features, details)
  structure(tables, omicsub = details, class = "omicsub_panel")
}

with_model <- function(details, result) {
  keep_live(result$model, result$live)
  parts <- c("method", "k", "record", "model")
  details[parts] <- result[parts]
  details$colours <- unlist(result$colours)
  details
}

model_levels <- function(details) {
  if (is.null(details$colours)) as.character(seq_len(details$k)) else names(details$colours)
}

is_fit <- function(x) !is.null(attr(x, "omicsub"))

has_patients <- function(fit) is.data.frame(fit) && nrow(fit) > 0

# Always in the current layout, and true of the column `subtype` as it now is.
fit_details <- function(fit) {
  if (!is_fit(fit)) abort("This is not a fit, or has lost its model: use the result of smmsn() as it came.")
  if (attr(fit, "omicsub")$version > fit_version) abort("This fit was made by a newer omicsub: upgrade to use it.")
  fit <- follow_levels(fit)
  details <- attr(fit, "omicsub")
  if (details$version == 1) details <- from_version_1(details)
  moved <- sum(as.character(fitted_labels(fit)) != as.character(fit[["subtype"]]), na.rm = TRUE)
  if (moved) {
    groups <- length(unique(stats::na.omit(fit$subtype)))
    details$record <- call_python("with_edits", record = details$record, patients = moved, groups = groups)
  }
  details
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
  sent <- batch_to_python(if (isTRUE(column %in% names(sample_table(omics)))) column else batch, omics)
  sent[names(sent) != "name"] # the fit is made, whatever the column is called
}

# Opening a model takes longer than assigning a patient, so the last one that was made or used stays open in Python.
live_model <- function(bytes) {
  if (!identical(bytes, state$last_model$bytes)) keep_live(bytes, call_python("open_model", content = bytes))
  state$last_model$object
}

keep_live <- function(bytes, object) {
  state$last_model <- list(bytes = bytes, object = object)
}
