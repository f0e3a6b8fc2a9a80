#' @rdname save_model
#' @export
load_model <- function(path) {
  new_fit(call_python("load_model", path = path_to_python(path)))
}
