#' omicsub: cancer subtypes from multi-omics data
#'
#' See how the data will be read with [check_inputs()]. Find subtypes with [smmsn()], [subtype_wgme()] or
#' [subtype_graph()], test them with [survival_test()] and [clinical_association()], describe them with
#' [subtype_markers()] and [pathway_gsea()], or get all of it from [subtype_report()]. Check them with
#' [audit_subtypes()], [consensus_subtypes()] and [validate_subtypes()], and draw any result with
#' [autoplot()][autoplot.results].
#'
#' @return This page has no value; see the functions' own.
#' @keywords internal
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment
