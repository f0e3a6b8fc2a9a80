#' Find subtypes with SMMSN or Subtype-WGME
#'
#' By default, both cluster a fused neighbour graph of the weighted omics, and then train networks that start from that
#' clustering. The networks of `smmsn()` join an autoencoder and a graph network for each omic. Those of
#' `subtype_wgme()` read all features with an MLP-Mixer, and a Gaussian mixture clusters their adversarially regularised
#' latent space. Both take raw counts, missing cells and patients who lack whole omics, and warn if the patients look
#' like one population.
#'
#' @section The default fit:
#' 1. Each omic is preprocessed by its kind.
#' 2. Features get cross-omic weights, by how well the other omics predict them, and omics are weighted by their signal
#'    and agreement.
#' 3. Each omic is reduced to its principal components.
#' 4. Nearest-neighbour graphs of these are fused into one, which is partitioned by spectral clustering.
#'    [subtype_graph()] stops here.
#' 5. [smmsn()] and [subtype_wgme()] train their networks, starting from that clustering, and average the restarts.
#'
#' The subtypes owe most of their quality to the steps before the networks. [methods_text()] names every step and
#' setting of a fit, for a paper.
#'
#' @param omics A named list of omics, or a MultiAssayExperiment. Each is a matrix, sparse matrix or data frame of
#'   features by samples; a SummarizedExperiment, DESeqDataSet, ExpressionSet, DGEList, voom or tximport result; or a
#'   path. Patients are matched by name, or through the sampleMap.
#' @param k The number of subtypes. Left out, it is chosen from 2 to 8 as by [select_k()].
#' @param seed The same seed gives the same result, in R and in Python. R's own random state is not touched.
#' @param preset `"paper"` uses the paper's preprocessing and sizes, without weights or the fused graph, and trains one
#'   network.
#' @param device `"auto"` takes a CUDA GPU that works, unless the cohort is small; or `"cpu"`, `"cuda"`, `"cuda:1"`.
#' @param assays The omics to use; all by default. A named entry, as in `c("cnv", rna = "tpm")`, picks one assay of a
#'   container in place of its first.
#' @param kinds Overrides the detected kind of some omics, as in `c(mrna = "counts")`: `"counts"`, `"continuous"`,
#'   `"beta"`, `"mutation"`, `"gistic"`, or `"as_is"` for values that need no preprocessing.
#' @param batch Each patient's batch, named by sample, or the name of a column of colData. Every feature is centred
#'   within each batch.
#' @param adjust Covariates such as purity or age, which are regressed out of every omic: a data frame with a `sample`
#'   column or row names, a vector named by sample, or names of columns of colData. Outcomes are refused.
#' @param keep_sex Whether to use sex-chromosome genes and the features that track sex. By default they get no weight in
#'   a cohort of both sexes.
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
                  batch = NULL, restarts = NULL, adjust = NULL, keep_sex = FALSE) {
  settings <- list(seed = seed, preset = preset, device = device, restarts = restarts, keep_sex = keep_sex)
  fit_method("smmsn", omics, k, assays, kinds, batch, adjust, settings)
}
