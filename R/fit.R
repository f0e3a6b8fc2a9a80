#' Find subtypes with SMMSN or Subtype-WGME
#'
#' `smmsn()` joins an autoencoder and a graph network for each omic. `subtype_wgme()` reads all features with an
#' MLP-Mixer and clusters an adversarially regularised latent space. Both take raw counts, missing cells and patients
#' who lack whole omics, and warn if the patients look like one population.
#'
#' @param omics A named list of features by samples matrices, data frames, sparse matrices, SummarizedExperiments or
#'   paths; or a MultiAssayExperiment. Patients are matched by name, or through the sampleMap.
#' @param k The number of subtypes. Left out, it is chosen from 2 to 8 as by [select_k()].
#' @param seed The same seed gives the same result, in R and in Python. R's own random state is not touched.
#' @param preset `"paper"` uses the paper's preprocessing and sizes, and trains one network.
#' @param device `"auto"` takes a CUDA GPU when there is one; or `"cpu"`, `"cuda"`, `"cuda:1"`.
#' @param assays The omics to use; all by default. A named entry, as in `c("cnv", rna = "tpm")`, picks one assay of a
#'   SummarizedExperiment in place of its first.
#' @param kinds Overrides the detected kind of some omics, as in `c(mrna = "counts")`: `"counts"`, `"continuous"`,
#'   `"beta"`, `"mutation"`, `"gistic"`, or `"as_is"` for values that need no preprocessing.
#' @param batch Each patient's batch, named by sample, or the name of a column of colData. Every feature is centred
#'   within each batch.
#' @param restarts How many networks form the consensus; by default, the preset's number.
#' @param whole_encoder The paper's ablations: `"dense"` for a dense layer in the mixer's place, or `"none"`.
#' @return A data frame of class `omicsub_fit`, with `sample`, `subtype` (a factor, largest first), `confidence` and
#'   `prob_1` to `prob_k`. It carries the model, for [predict()][predict.omicsub_fit], and survives [saveRDS()].
#'   [summary()][summary.omicsub_fit] has the tables about the fit.
#' @examples
#' acc <- example_cohort()
#' fit <- smmsn(acc$omics, k = 3)
#' fit
#' table(merge(fit, acc$clinical, by = "sample")[c("subtype", "published_subtype")])
#' @export
smmsn <- function(omics, k = NULL, seed = 0, preset = "default", device = "auto", assays = NULL, kinds = NULL,
                  batch = NULL, restarts = NULL) {
  fit_method(
    "smmsn", omics, k, assays, kinds, batch,
    random_state = seed, preset = preset, device = device, n_restarts = restarts
  )
}

#' @rdname smmsn
#' @export
subtype_wgme <- function(omics, k = NULL, seed = 0, preset = "default", device = "auto", assays = NULL, kinds = NULL,
                         batch = NULL, restarts = NULL, whole_encoder = "mixer") {
  fit_method(
    "wgme", omics, k, assays, kinds, batch,
    random_state = seed, preset = preset, device = device, n_restarts = restarts, whole_encoder = whole_encoder
  )
}

#' Find subtypes with the baselines SNF and NEMO
#'
#' Raw counts are logged and each omic's 2,000 most variable features are z-scored; from there on the results are
#' those of SNFtool and NEMO. SNF needs every omic for every patient.
#'
#' @inheritParams smmsn
#' @param k The number of subtypes. Left out, it is chosen from 2 to 8 by the original's eigengap.
#' @param seed Unused, as nothing is random; it lets one call serve every method.
#' @param neighbors By default 20 for SNF, and a sixth of the patients for NEMO.
#' @inherit smmsn return
#' @examples
#' acc <- example_cohort()
#' tidy(subtype_nemo(acc$omics, k = 3))
#' @export
subtype_snf <- function(omics, k = NULL, seed = 0, neighbors = NULL, assays = NULL, kinds = NULL, batch = NULL) {
  fit_method("snf", omics, k, assays, kinds, batch, random_state = seed, n_neighbors = neighbors)
}

#' @rdname subtype_snf
#' @export
subtype_nemo <- function(omics, k = NULL, seed = 0, neighbors = NULL, assays = NULL, kinds = NULL, batch = NULL) {
  fit_method("nemo", omics, k, assays, kinds, batch, random_state = seed, n_neighbors = neighbors)
}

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
