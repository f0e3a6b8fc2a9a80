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
