#' The cells of an oncoprint
#'
#' First come the genes that differ by subtype, and then the most often mutated.
#'
#' @inheritParams subtype_burden
#' @param genes The genes to show, in this order. By default they are chosen among those mutated in two or more
#'   patients, and it is an error if there are none.
#' @param top The most genes to choose.
#' @return A data frame with a row per `gene` and `sample`: the patient's `position` from the left, `subtype`, and
#'   `alteration`, which is missing where the gene was not sequenced. Each gene's rows repeat its `frequency`, and the
#'   `p_value` and `p_adjusted` of `tested_subtype`, which differs most from the rest.
#' @examples
#' maf <- data.frame(
#'   Hugo_Symbol = c("TP53", "TP53", "KRAS", "KRAS"), Tumor_Sample_Barcode = c("P1", "P2", "P3", "P4"),
#'   Variant_Classification = c("Nonsense_Mutation", rep("Missense_Mutation", 3))
#' )
#' oncoprint_table(c(P1 = "A", P2 = "A", P3 = "B", P4 = "B"), maf)
#' @export
oncoprint_table <- function(subtypes, mutations, genes = NULL, top = 20) {
  on_alterations("oncoprint_table", subtypes, mutations, NULL, genes = ids_to_python(genes), top = top)
}
