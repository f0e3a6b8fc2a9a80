#' Describe a fit for the methods section of a paper
#'
#' @param fit A fit, a panel, or a model from [load_model()].
#' @return One paragraph that names every step and setting, built from the record that the fit made of itself.
#' @examples
#' writeLines(strwrap(methods_text(subtype_graph(example_cohort()$omics, k = 3))))
#' @export
methods_text <- function(fit) {
  call_python("methods_text", record = fit_details(fit)$record)
}
