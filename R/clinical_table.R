#' A paper's Table 1
#'
#' Each clinical variable overall and by subtype, with the test of [clinical_association()]. Categories get counts and
#' percentages, and amounts the median and quartiles. Stages and grades come in their own order.
#'
#' @inheritParams clinical_association
#' @param max_levels In a variable with more categories and no order, the rarest are shown together as "Other".
#' @param long Whether to return numbers, one row for each cell of the table.
#' @return A data frame: `variable`, `level`, the cells as text in `overall` and a column per subtype, and the `test`,
#'   `p_value` and `p_adjusted`. If `long`, the cells are in `group`, `text`, `n`, `percent`, `median`, `q1` and `q3`.
#' @examples
#' acc <- example_cohort()
#' clinical_table(subtype_graph(acc$omics, k = 3), acc$clinical, c("age", "stage"))
#' @export
clinical_table <- function(subtypes, clinical, columns = NULL, max_levels = 8, long = FALSE, seed = 0) {
  evidence(
    "clinical_table", subtypes,
    clinical = clinical_to_python(clinical), columns = columns, max_levels = max_levels, long = long, seed = seed
  )
}
