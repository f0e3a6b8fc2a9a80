# With a plain name, `.omics` would catch the argument `omic` by partial matching.
on_omics <- function(.name, subtypes, .omics, assays, kinds, batch, ...) {
  result <- call_python(
    .name,
    fit = fit_to_python(subtypes), omics = omics_to_python(.omics, assays, subtypes), kinds = named_list(kinds),
    batch = batch_beside(subtypes, batch, .omics), ...
  )
  like_subtypes(result, subtypes)
}

# Calls that take any labels named by sample.

evidence <- function(.name, subtypes, ...) {
  like_subtypes(call_python(.name, subtypes = labels_to_python(subtypes), ...), subtypes)
}

# The subtype and confidence of each row of a table.
subtypes_for <- function(table, subtypes) {
  evidence("subtypes_for", subtypes, clinical = frame_to_python(table, "clinical"))
}

# Results name subtypes by a factor, with the levels of the input if it has any.
like_subtypes <- function(result, subtypes) {
  labels <- if (is.data.frame(subtypes)) subtypes[["subtype"]] else subtypes
  if (is_labelled(labels)) labels <- by_labels(labels)
  for (name in intersect(c("subtype", if (!"row" %in% names(result)) "other"), names(result))) {
    result[[name]] <- if (is.factor(labels)) factor(result[[name]], levels(labels)) else factor(result[[name]])
  }
  result
}

on_survival <- function(.name, subtypes, clinical, endpoint, time, event, ...) {
  if (is.null(clinical)) abort("clinical is NULL: give a table with each patient's survival.")
  clinical <- clinical_to_python(clinical)
  evidence(.name, subtypes, clinical = clinical, endpoint = endpoint, time = time, event = event, ...)
}
