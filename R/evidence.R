# With a plain name, `.omics` would catch the argument `omic` by partial matching.
on_omics <- function(.name, subtypes, .omics, assays, kinds, batch, ...) {
  # Once here, or each step below would rename a recoded fit's model again.
  subtypes <- follow_levels(subtypes)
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

subtype_columns <- c("subtype", "other", "nearest", "runner_up", "tested_subtype", "highest_in", "lowest_in")

# Results name subtypes by a factor, with the levels and colours of the input if it has any.
like_subtypes <- function(result, subtypes) {
  labels <- if (is.data.frame(subtypes)) subtypes[["subtype"]] else subtypes
  if (is_labelled(labels)) labels <- by_labels(labels)
  with_levels(result, if (is.factor(labels)) levels(labels), stored_colours(follow_levels(subtypes)))
}

# The same, for results in which any of a model's subtypes may appear.
like_model <- function(result, details) with_levels(result, model_levels(details), details$colours)

with_levels <- function(result, levels, colours) {
  # Among pairs of patients, `other` is a patient.
  for (name in setdiff(intersect(subtype_columns, names(result)), if ("row" %in% names(result)) "other")) {
    result[[name]] <- if (is.null(levels)) factor(result[[name]]) else factor(result[[name]], levels)
  }
  if ("subtype" %in% names(result)) attr(result, "colours") <- colours
  result
}

# Those that name_subtypes() gave, of a fit or of a result.
stored_colours <- function(x) if (is_fit(x)) attr(x, "omicsub")$colours else attr(x, "colours")

on_alterations <- function(.name, subtypes, mutations, segments, ...) {
  evidence(
    .name, subtypes,
    mutations = one_omic_to_python(mutations, "mutations"), segments = one_omic_to_python(segments, "segments"), ...
  )
}

on_survival <- function(.name, subtypes, clinical, endpoint, time, event, ...) {
  if (is.null(clinical)) abort("clinical is NULL: give a table with each patient's survival.")
  clinical <- clinical_to_python(clinical)
  evidence(.name, subtypes, clinical = clinical, endpoint = endpoint, time = time, event = event, ...)
}
