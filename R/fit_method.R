fit_method <- function(method, omics, k, assays, kinds, batch, ...) {
  # reticulate would turn a logical NA into TRUE.
  if (anyNA(list(k, ...))) abort("k and the other settings can't be NA; leave k out to have it chosen.")
  fit <- new_fit(call_python(
    "fit",
    method = method, omics = omics_to_python(omics, assays), n_clusters = k, kinds = named_list(kinds),
    batch = batch_to_python(batch, omics), ...
  ))
  attr(fit, "omicsub")$call <- reproducing_call(method, k, assays, kinds, batch, list(...))
  attr(fit, "omicsub")$assays <- assays
  fit
}

reproducing_call <- function(method, k, assays, kinds, batch, settings) {
  r_names <- c(random_state = "seed", n_restarts = "restarts", n_neighbors = "neighbors")
  renamed <- names(settings) %in% names(r_names)
  names(settings)[renamed] <- r_names[names(settings)[renamed]]
  if (length(batch) > 1) batch <- quote(batch)
  arguments <- Filter(Negate(is.null), c(list(k = k), settings, list(assays = assays, kinds = kinds, batch = batch)))
  name <- if (method == "smmsn") method else paste0("subtype_", method)
  deparse1(as.call(c(as.name(name), quote(omics), arguments)))
}
