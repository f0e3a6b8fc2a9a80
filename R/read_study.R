#' Read all the omics of a study, and its clinical table
#'
#' @param path The folder of a cBioPortal study, the folder of a GDC download with its sample sheet, or a .h5mu file.
#' @param files For a cBioPortal study, the file to read for an omic or for `clinical`, as in `c(mrna = "data_x.txt")`.
#'   A new name adds an omic. In any study, `NA` leaves an omic out; in a folder, the clinical table too.
#' @param layer For a .h5mu file, the layer to read in place of `.X`, in the modalities that have it.
#' @return A list of `omics`, each as [read_omic()] returns it, and `clinical`. [check_inputs()] shows which file was
#'   chosen for each omic.
#' @examples
#' dir.create(folder <- tempfile())
#' writeLines(c("Hugo_Symbol,P1,P2", "TP53,-1,0"), file.path(folder, "data_cna.txt"))
#' read_study(folder)$omics
#' @export
read_study <- function(path, files = NULL, layer = NULL) {
  if (anyDuplicated(c("", names(files))) || length(names(files)) != length(files)) {
    abort("`files` must name each file's omic once, as in c(mrna = \"data_x.txt\").")
  }
  files <- if (length(files)) lapply(files, function(file) if (length(file) && !anyNA(file)) path_to_python(file))
  call_python("read_study", path = path_to_python(path), files = files, layer = layer)
}
