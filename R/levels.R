#' @rdname name_subtypes
#' @export
levels.omicsub_fit <- function(x) if (is_fit(x)) model_levels(attr(follow_levels(x), "omicsub"))

#' @rdname name_subtypes
#' @export
`levels<-.omicsub_fit` <- function(x, value) {
  subtypes <- stats::setNames(factor(levels(x), levels(x)), levels(x))
  levels(subtypes) <- value
  name_subtypes(x, subtypes[order(subtypes)])
}

#' @export
levels.omicsub_panel <- levels.omicsub_fit

#' @export
`levels<-.omicsub_panel` <- `levels<-.omicsub_fit`

#' @export
`$<-.omicsub_fit` <- function(x, name, value) { # nolint: object_name_linter.
  changed <- NextMethod()
  before <- x[["subtype"]]
  relevelled <- name == "subtype" && is.factor(value) && !identical(levels(before), levels(value))
  if (!relevelled || !is_fit(x) || !identical(levels(before), model_levels(attr(x, "omicsub")))) {
    return(changed)
  }
  names <- new_names(before, changed$subtype)
  if (is.null(names) && !nrow(x) && nlevels(value)) {
    abort("With no patients to go by, these levels could mean several things: use name_subtypes().")
  }
  named_as(changed, before, names)
}

# The fit, with its model named as its column `subtype` now is. Setting the levels does this at once; after any other
# way of recoding the column, such as ifelse() or dplyr, it is done on each use.
follow_levels <- function(fit) {
  before <- fitted_labels(fit)
  after <- if (length(before)) as_factor_like(fit$subtype, before)
  # Among some of the patients, moving a few can look like a merge.
  if (!length(before) || (identical(levels(before), levels(after)) && nrow(fit) < nrow(attr(fit, "omicsub")$labels))) {
    return(fit)
  }
  tryCatch(named_as(fit, before, new_names(before, after)), omicsub_input_error = function(refusal) fit)
}

# Text has no order of its own, so names that the model knows keep the model's.
as_factor_like <- function(x, like) if (!is.factor(x) && all(x %in% like)) factor(x, levels(like)) else as.factor(x)

# What the model calls each row's patient; NULL for anything but a fit's rows.
fitted_labels <- function(fit) {
  labels <- attr(fit, "omicsub")$labels
  if (all(c("sample", "subtype") %in% names(fit))) labels$subtype[match(fit$sample, labels$sample)]
}

named_as <- function(fit, before, names) {
  if (is.null(names)) {
    return(fit)
  }
  with_column <- function(x, subtypes) `class<-`(`[[<-`(as_frame(x), "subtype", value = subtypes), class(fit))
  with_column(rename_fit(with_column(fit, before), names), fit$subtype)
}

# The names that turn one factor into the other, in their new order. NULL if nothing changed, if patients were moved, or
# if a subtype without patients leaves the names in doubt.
new_names <- function(before, after) {
  old <- levels(before)
  first <- !is.na(before) & !is.na(after) & !duplicated(as.integer(before) + length(old) * as.integer(after))
  pairs <- data.frame(before = before[first], after = after[first])
  if (anyDuplicated(pairs$before) || (length(before) && !nrow(pairs))) {
    return(NULL)
  }
  names <- stats::setNames(as.character(pairs$after)[match(old, pairs$before)], old)
  unseen <- is.na(names)
  in_place <- length(old) == nlevels(after) && all(as.integer(pairs$before) == as.integer(pairs$after)) &&
    all(match(old, levels(after))[unseen] == which(unseen), na.rm = TRUE)
  if (!in_place && (all(unseen) || any(old[unseen] %in% names))) {
    return(NULL)
  }
  names[unseen] <- if (in_place) levels(after)[unseen] else old[unseen]
  places <- match(names, levels(after))
  if (any(names != old) || is.unsorted(places, na.rm = TRUE)) names[order(places)]
}
