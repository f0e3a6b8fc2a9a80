#' @rdname read_omic
#' @export
read_study <- function(path) {
  call_python("read_study", path = path_to_python(path))
}
