# Calls that take any labels named by sample.

evidence <- function(.name, subtypes, ...) {
  like_subtypes(call_python(.name, subtypes = labels_to_python(subtypes), ...), subtypes)
}

subtypes_for <- function(samples, subtypes) {
  found <- call_python("subtypes_for", samples = as.list(text_or_null(samples)), subtypes = labels_to_python(subtypes))
  like_subtypes(found, subtypes)
}

# Results name subtypes by a factor, with the levels of the input if it has any.
like_subtypes <- function(result, subtypes) {
  labels <- if (is.data.frame(subtypes)) subtypes[["subtype"]] else subtypes
  for (name in intersect(c("subtype", if (!"row" %in% names(result)) "other"), names(result))) {
    result[[name]] <- if (is.factor(labels)) factor(result[[name]], levels(labels)) else factor(result[[name]])
  }
  result
}
