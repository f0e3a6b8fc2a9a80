#' Show what a fit would read, drop and assume
#'
#' Nothing is fitted. The omics are aligned and preprocessed as for a default fit.
#'
#' @inheritParams smmsn
#' @inheritParams survival_curves
#' @param x The result of `check_inputs()`.
#' @param ... Not used.
#' @return A list of data frames that prints as text. `omics` has each one's `source`, `kind`, shape and `steps`;
#'   `overlap`, how many `patients` `have` each combination of tables; `dropped`, every sample and feature that is left
#'   out, and why; `survival`, the columns and unit of each endpoint, and which is `used`.
#' @examples
#' acc <- example_cohort()
#' check_inputs(acc$omics, acc$clinical)
#' @export
check_inputs <- function(omics, clinical = NULL, assays = NULL, kinds = NULL, batch = NULL, adjust = NULL,
                         endpoint = NULL, time = NULL, event = NULL, time_unit = NULL, keep_sex = FALSE) {
  checked <- call_python(
    "check_inputs",
    omics = omics_to_python(omics, assays), clinical = clinical_to_python(clinical), kinds = named_list(kinds),
    batch = batch_to_python(batch, omics), adjust = adjust_to_python(adjust, omics),
    endpoint = endpoint, time = time, event = event, time_unit = time_unit, keep_sex = keep_sex
  )
  structure(checked$tables, text = checked$text, class = "omicsub_check")
}

#' @rdname check_inputs
#' @export
print.omicsub_check <- function(x, ...) {
  writeLines(attr(x, "text"))
  invisible(x)
}
