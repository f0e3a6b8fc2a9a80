#' @rdname read_omic
#' @export
read_clinical <- function(path, sample = NULL, decimal = NULL, sheet = NULL) {
  call_python("read_clinical", path = path_to_python(path), sample = sample, decimal = decimal, sheet = sheet)
}
