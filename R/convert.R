# Arguments and results on their way to and from Python, as tagged lists of plain vectors. r/conversion.py is the
# other half.

# reticulate would turn a missing name into "NA".
text_or_null <- function(x) if (!is.null(x)) enc2utf8(replace(as.character(x), is.na(x), ""))

# Integer row names are either ids, from read.csv(row.names = 1), or what subsetting has left of automatic ones.
row_name_kind <- function(x) {
  if (is.character(attr(x, "row.names"))) "text" else if (.row_names_info(x) > 0) "integer" else "automatic"
}

frame_to_python <- function(x, tag = "frame") {
  columns <- Filter(function(column) is.atomic(column) && is.null(dim(column)), lapply(as.list(x), as_plain_column))
  list(
    .omicsub = tag, names = as.list(enc2utf8(as.character(names(columns)))),
    columns = unname(lapply(columns, column_to_python)),
    rows = nrow(x), index = text_or_null(rownames(x)), row_names = row_name_kind(x)
  )
}

as_plain_column <- function(x) {
  if (is.list(x) && inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  # As scale() returns.
  if (is.matrix(x) && ncol(x) == 1) dim(x) <- NULL
  x
}

vector_to_python <- function(x, tag = "vector") {
  list(.omicsub = tag, column = column_to_python(x), index = text_or_null(names(x)))
}

named_list <- function(x) if (!is.null(names(x))) as.list(x) else x

is_path <- function(x) is.character(x) && length(x) == 1 && is.null(dim(x))

path_to_python <- function(path) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) abort("A path must be a single string.")
  enc2utf8(path.expand(path))
}

ids_to_python <- function(ids) if (!is.null(ids)) list(.omicsub = "ids", column = column_to_python(ids))

gene_sets_to_python <- function(sets) {
  if (is_path(sets)) {
    path_to_python(sets)
  } else if (!is.null(sets)) {
    lapply(sets, ids_to_python)
  }
}

regions_to_python <- function(regions) {
  if (is_path(regions) && is.null(names(regions))) {
    path_to_python(regions)
  } else if (!is.null(regions)) {
    vector_to_python(unlist(regions), "by_feature")
  }
}

feature_map_to_python <- function(map) {
  if (is.null(dim(map))) {
    return(regions_to_python(map))
  }
  map <- as_frame(map)
  if (ncol(map) == 1) regions_to_python(stats::setNames(map[[1]], rownames(map))) else frame_to_python(map)
}

features_to_python <- function(features) {
  if (is.data.frame(features)) {
    frame_to_python(features)
  } else if (is.list(features) && !is.null(names(features))) {
    lapply(features, ids_to_python)
  } else if (!is.null(features)) {
    abort("`features` must be a list named by omic, as in list(mrna = \"ESR1\"), or a table of `omic` and `feature`.")
  }
}

from_python <- function(x) {
  if (!is.list(x)) {
    return(x)
  }
  if (identical(x$.omicsub, "matrix")) {
    return(matrix_from_python(x))
  }
  if (!identical(x$.omicsub, "frame")) {
    return(lapply(x, from_python))
  }
  frame <- list2DF(stats::setNames(lapply(x$columns, column_from_python), unlist(x$names)))
  notes <- from_python(x$notes)
  for (name in names(notes)) attr(frame, name) <- if (name == "summary") notes[[name]] else unlist(notes[[name]])
  frame
}
