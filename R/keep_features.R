#' Limit omics to coding or non-coding features
#'
#' @inheritParams smmsn
#' @param keep `"coding"` or `"noncoding"`.
#' @param regions Each feature's region, named by feature, or a file of features and regions; "CDS", "coding",
#'   "protein_coding", "exon" and "splice site" are coding. By default it is read from PCAWG's element names. Features
#'   of unknown region are left out.
#' @return A list of matrices, for a fit on those features alone.
#' @examples
#' elements <- c("gc19_pc.cds::gencode::TP53::ENSG00000141510", "enhancers::chr1:100-900::NA::NA")
#' keep_features(list(mutation = matrix(0:1, 2, 3, dimnames = list(elements, c("a", "b", "c")))), "coding")
#' @export
keep_features <- function(omics, keep, regions = NULL, assays = NULL) {
  omics <- omics_to_python(omics, assays)
  call_python("keep_features", omics = omics, keep = keep, regions = regions_to_python(regions))
}
