# Values on their way to and from Python, as tagged lists of plain vectors. conversion.py is the other half.

text_or_null <- function(x) if (!is.null(x)) enc2utf8(as.character(x))

column_to_python <- function(x) {
  if (is.numeric(x) || is.logical(x)) {
    return(list(mode = typeof(x), values = as.array(as.double(x)), levels = NULL))
  }
  if (inherits(x, "difftime")) {
    return(column_to_python(as.double(x, units = "days")))
  }
  levels <- if (is.factor(x)) levels(x) else unique(as.character(x))
  levels <- levels[!is.na(levels)]
  codes <- as.array(as.double(match(as.character(x), levels)))
  list(mode = if (is.factor(x)) "factor" else "character", values = codes, levels = as.list(enc2utf8(levels)))
}

has_row_names <- function(x) is.character(attr(x, "row.names"))

frame_to_python <- function(x) {
  index <- if (has_row_names(x)) text_or_null(rownames(x))
  plain <- Filter(function(column) is.atomic(column) && is.null(dim(column)), as.list(x))
  columns <- unname(lapply(plain, column_to_python))
  list(.omicsub = "frame", names = as.list(enc2utf8(make.unique(names(plain)))), columns = columns, index = index)
}

vector_to_python <- function(x) {
  list(.omicsub = "vector", column = column_to_python(x), index = text_or_null(names(x)))
}

named_list <- function(x) if (!is.null(names(x))) as.list(x) else x

path_to_python <- function(path) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) abort("A path must be a single string.")
  enc2utf8(path.expand(path))
}

is_path <- function(x) is.character(x) && length(x) == 1 && is.null(dim(x))

# A fit, a data frame, a file, or a vector of labels.
labels_to_python <- function(x) {
  if (is.null(x)) {
    NULL
  } else if (is_path(x) && is.null(names(x))) {
    path_to_python(x)
  } else if (is.data.frame(x)) {
    frame_to_python(x)
  } else if (is.atomic(x)) {
    vector_to_python(x)
  } else {
    abort(paste0("Subtypes must be a fit, a data frame or labels named by sample, not ", class(x)[1], "."))
  }
}

clinical_to_python <- function(x) {
  if (is.null(x) || is_path(x)) {
    return(if (!is.null(x)) path_to_python(x))
  }
  if (inherits(x, c("MultiAssayExperiment", "SummarizedExperiment"))) x <- SummarizedExperiment::colData(x)
  if (inherits(x, "Surv")) x <- data.frame(survival = x, row.names = rownames(x))
  if (inherits(x, "DataFrame") || is.matrix(x)) x <- as.data.frame(x, optional = TRUE)
  if (!is.data.frame(x)) abort(paste0("clinical must be a data frame, a Surv or a path, not ", class(x)[1], "."))
  survival <- Find(function(column) inherits(column, "Surv"), x)
  if (!is.null(survival) && !all(c("time", "event") %in% names(x))) {
    if (attr(survival, "type") != "right") abort("Only right-censored survival, Surv(time, event), can be used.")
    x$time <- unclass(survival)[, "time"]
    x$event <- unclass(survival)[, "status"]
  }
  frame_to_python(x)
}

column_from_python <- function(column) {
  values <- as.vector(column$values)
  values[is.nan(values)] <- NA
  if (column$mode == "character") as.character(unlist(column$levels))[values] else as.vector(values, column$mode)
}

from_python <- function(x) {
  if (!is.list(x)) {
    return(x)
  }
  if (identical(x$.omicsub, "matrix")) {
    return(structure(x$values, dimnames = list(x$features, x$samples)))
  }
  if (!identical(x$.omicsub, "frame")) {
    return(lapply(x, from_python))
  }
  frame <- list2DF(stats::setNames(lapply(x$columns, column_from_python), unlist(x$names)))
  for (name in names(x$notes)) attr(frame, name) <- unlist(x$notes[[name]])
  frame
}
