# Data frames lose their attributes when columns are chosen, as subset() and dplyr always do. A fit would then be taken
# for plain labels, without its batches and kinds.

#' @export
`[.omicsub_fit` <- function(x, ...) with_attributes_of(NextMethod(), x)

#' @export
`[.omicsub_result` <- `[.omicsub_fit`

#' @export
transform.omicsub_fit <- function(`_data`, ...) { # nolint: object_name_linter.
  # Not NextMethod(), under which the expressions would not see the caller's variables.
  call <- as.call(c(transform.data.frame, list(`_data`), as.list(substitute(list(...)))[-1]))
  changed <- with_attributes_of(eval(call, parent.frame()), `_data`)
  if (is_fit(changed)) class(changed) <- class(`_data`)
  changed
}

with_attributes_of <- function(part, whole) {
  if (is.data.frame(part) && "subtype" %in% names(part)) {
    for (name in c("colours", if ("sample" %in% names(part)) c("omicsub", "unnamed_samples"))) {
      attr(part, name) <- attr(whole, name)
    }
  }
  part
}
