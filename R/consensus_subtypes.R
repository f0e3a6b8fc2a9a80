#' Refit on resampled patients, and count how often each pair shares a subtype
#'
#' Each refit takes a draw of 80% of the patients. For [subtype_graph()], and a default [smmsn()] or [subtype_wgme()],
#' the omics are preprocessed once. The weights, the components and the spectral clustering that the networks start from
#' are then fitted again, from at most the 30,000 most variable features of each omic. Any other model is refitted
#' whole.
#'
#' @param model A fit, with its patients' subtypes.
#' @inheritParams find_biomarkers
#' @param resamples How many refits.
#' @param max_patients A larger cohort is represented by a random sample of this size.
#' @param x The result of `consensus_subtypes()`.
#' @param ... Not used.
#' @return A list: the consensus `matrix`, the same as a long table of `pairs`, and its patients' `labels`; `pac`, the
#'   proportion of pairs with a consensus between 0.1 and 0.9; `subtypes`, with each one's mean Jaccard index with its
#'   best match in a refit (Hennig 2007), where 0.75 counts as stable; and the `method` in words.
#' @examples
#' acc <- example_cohort()
#' consensus_subtypes(subtype_graph(acc$omics, k = 3), acc$omics, resamples = 5)
#' @export
consensus_subtypes <- function(model, omics, resamples = 50, max_patients = 500, assays = NULL, batch = NULL,
                               seed = 0) {
  found <- on_omics(
    "consensus_subtypes", model, omics, assays, NULL, batch,
    resamples = resamples, max_patients = max_patients, seed = seed
  )
  tables <- c("labels", "subtypes", "pairs")
  found[tables] <- lapply(found[tables], like_subtypes, model)
  dimnames(found$matrix) <- rep(list(found$labels$sample), 2)
  found$pairs$other <- found$labels$sample[found$pairs$column]
  structure(found, class = "omicsub_consensus")
}

#' @rdname consensus_subtypes
#' @export
print.omicsub_consensus <- function(x, ...) {
  writeLines(c(strwrap(x$method), sprintf("PAC: %.3f", x$pac)))
  print(x$subtypes, digits = 3, row.names = FALSE)
  invisible(x)
}
