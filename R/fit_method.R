# `settings` are the method's own, under their names in R.
fit_method <- function(method, omics, k, assays, kinds, batch, adjust, settings) {
  # reticulate would turn a logical NA into TRUE.
  if (anyNA(c(list(k), settings))) abort("k and the other settings can't be NA; leave k out to have it chosen.")
  converted <- omics_to_python(omics, assays)
  fit <- new_fit(call_python(
    "fit",
    method = method, omics = converted, kinds = named_list(kinds), batch = batch_to_python(batch, omics),
    adjust = adjust_to_python(adjust, omics), settings = in_python_terms(c(list(k = k), settings))
  ))
  shared <- list(assays = assays, kinds = kinds, batch = batch, adjust = adjust)
  attr(fit, "omicsub")$call <- reproducing_call(method, c(list(k = k), settings, shared))
  attr(fit, "omicsub")$assays <- if (is.numeric(assays)) names(converted) else assays
  fit
}

in_python_terms <- function(settings) {
  terms <- c(k = "n_clusters", seed = "random_state", restarts = "n_restarts", neighbors = "n_neighbors")
  stats::setNames(settings, ifelse(names(settings) %in% names(terms), terms[names(settings)], names(settings)))
}

reproducing_call <- function(method, arguments) {
  arguments <- Filter(Negate(is.null), arguments)
  # The patients' own values stay out of the text.
  for (name in intersect(c("batch", "adjust"), names(arguments))) {
    if (!names_columns(arguments[[name]], name)) arguments[[name]] <- as.name(name)
  }
  name <- if (method == "smmsn") method else paste0("subtype_", method)
  deparse1(as.call(c(as.name(name), quote(omics), arguments)))
}
