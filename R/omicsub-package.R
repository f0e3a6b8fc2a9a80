#' omicsub: cancer subtypes from multi-omics data
#'
#' See how the data will be read with [check_inputs()]. Find subtypes with [smmsn()], [subtype_wgme()] or
#' [subtype_graph()], test them with [survival_test()] and [clinical_association()], describe them with
#' [subtype_markers()] and [find_biomarkers()], or get all of it from [subtype_report()].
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
