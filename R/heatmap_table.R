#' The values behind the heatmap and the violins of markers
#'
#' @inheritParams find_biomarkers
#' @param features A list of features, named by omic, or a table of `omic` and `feature`, as from
#'   [subtype_signatures()]. By default the strongest markers.
#' @param top The most markers to choose: for the heatmap in each omic, and for the violins in all.
#' @param tracks The columns of `clinical` to show; by default the four most tied to the subtypes.
#' @return A data frame of `sample`, `subtype`, `omic`, `feature` and `value` (counts as log2). The heatmap's, from the
#'   top row down, adds the patient's `position` from the left, the `z_score`, whether the row is a clinical `track`,
#'   and a categorical track's `level`.
#' @examples
#' acc <- example_cohort()
#' fit <- subtype_graph(acc$omics, k = 3)
#' head(heatmap_table(fit, acc$omics, acc$clinical, tracks = "stage"))
#' head(violin_table(fit, acc$omics, features = list(mrna = "FOXM1")))
#' @export
heatmap_table <- function(subtypes, omics, clinical = NULL, features = NULL, top = 16, tracks = NULL, assays = NULL,
                          kinds = NULL, batch = NULL) {
  on_omics(
    "heatmap_table", subtypes, omics, assays, kinds, batch,
    clinical = clinical_to_python(clinical), features = features_to_python(features), top = top,
    tracks = ids_to_python(tracks)
  )
}
