# Labels, clinical tables and batches as Python takes them. r/patients.py decides what names a table's rows.

# A fit, a data frame, a file, or a vector of labels.
labels_to_python <- function(x) {
  if (is.null(x)) {
    NULL
  } else if (is_path(x) && is.null(names(x))) {
    path_to_python(x)
  } else if (is.atomic(x) && NCOL(x) == 1) {
    if (is.matrix(x)) x <- structure(x, dim = NULL, names = rownames(x))
    vector_to_python(x)
  } else if (inherits(x, c("data.frame", "DataFrame"))) {
    x <- follow_levels(x)
    c(frame_to_python(by_position(as_frame(x)), "labels"), list(colours = as.list(stored_colours(x))))
  } else {
    abort(paste0("Subtypes must be a fit, a data frame or labels named by sample, not ", class(x)[1], "."))
  }
}

labelings_to_python <- function(labelings) {
  if (!is.list(labelings) || is.data.frame(labelings) || anyDuplicated(c("", names(labelings)))) {
    abort("labelings must be a list of fits or labels, each with a name of its own.")
  }
  lapply(labelings, labels_to_python)
}

# Where the omics had no names, `sample` holds column numbers, which must never meet a table's ids.
by_position <- function(x) {
  positions <- sample_positions(x)
  if (is.null(positions) || is.null(x[["sample"]]) || !all(x$sample %in% positions)) {
    return(x)
  }
  data.frame(x[match(positions, x$sample), names(x) != "sample", drop = FALSE], row.names = NULL)
}

# A plain data frame, whose columns keep their classes even where the package that defines them is not loaded.
as_frame <- function(x) {
  if (is.data.frame(x)) {
    return(`class<-`(x, "data.frame"))
  }
  if (!inherits(x, "DataFrame")) {
    return(as.data.frame(x, optional = TRUE))
  }
  columns <- lapply(as.list(x), function(column) if (inherits(column, "Rle")) as.vector(column) else column)
  row_names <- if (is.null(rownames(x))) .set_row_names(nrow(x)) else rownames(x)
  structure(columns, row.names = row_names, class = "data.frame")
}

# The table about the samples that a container carries, or NULL.
sample_table <- function(x) {
  if (inherits(x, c("MultiAssayExperiment", "SummarizedExperiment"))) {
    as_frame(SummarizedExperiment::colData(x))
  } else if (inherits(x, "ExpressionSet")) {
    x@phenoData@data
  } else if (inherits(x, c("DGEList", "EList"))) {
    unclass(x)[[if (inherits(x, "DGEList")) "samples" else "targets"]]
  }
}

clinical_to_python <- function(x) {
  if (is.null(x) || is_path(x)) {
    return(if (!is.null(x)) path_to_python(x))
  }
  if (!is.null(carried <- sample_table(x))) x <- carried
  if (inherits(x, "Surv")) x <- surv_frame(x)
  if (!inherits(x, c("data.frame", "DataFrame", "matrix"))) {
    abort(paste0("clinical must be a data frame, a Surv or a path, not ", class(x)[1], "."))
  }
  x <- as_frame(x)
  table <- frame_to_python(x, "clinical")
  survival <- Filter(function(column) inherits(column, "Surv"), as.list(x))
  table$survival <- if (length(survival)) Map(surv_to_python, survival, names(survival))
  table
}

surv_frame <- function(x) {
  row_names <- if (is.null(rownames(x))) .set_row_names(nrow(x)) else rownames(x)
  structure(list(survival = x), row.names = row_names, class = "data.frame")
}

surv_to_python <- function(x, name) {
  if (attr(x, "type") != "right") {
    abort(sprintf("Column '%s' is a Surv of type '%s': only Surv(time, event) can be used.", name, attr(x, "type")))
  }
  time <- unclass(x)[, "time"]
  # Surv() strips a difftime or a labelled time of its attributes, and keeps them here.
  stripped <- attr(x, "inputAttributes")$time
  attributes(time) <- stripped[intersect(names(stripped), c("labels", "na_values", "na_range"))]
  if (is.character(stripped$units)) time <- as.difftime(time, units = stripped$units)
  list(time = column_to_python(time), event = column_to_python(unclass(x)[, "status"]))
}

# Text without names stands for columns of the table of samples that the omics carry.
names_columns <- function(x, argument) is.character(x) && is.null(names(x)) && (argument != "batch" || length(x) == 1)

carried_columns <- function(omics, columns, argument) {
  samples <- sample_table(omics)
  if (length(lacking <- setdiff(columns, names(samples)))) {
    abort(sprintf("The omics carry no column '%s': give `%s` as values, named by sample.", lacking[1], argument))
  }
  samples[columns]
}

batch_to_python <- function(batch, omics) {
  if (is.null(batch)) {
    return(NULL)
  }
  name <- NULL
  if (names_columns(batch, "batch")) {
    name <- enc2utf8(batch[[1]]) # so that an outcome is refused
    column <- carried_columns(omics, batch, "batch")
    batch <- `names<-`(column[[1]], if (row_name_kind(column) != "automatic") rownames(column))
  }
  batch <- as_plain_column(batch)
  if (!is.atomic(batch)) abort("batch must be a vector, named by sample.")
  c(vector_to_python(batch), name = name)
}

adjust_to_python <- function(adjust, omics, argument = "adjust") {
  if (is.null(adjust)) {
    return(NULL)
  }
  if (names_columns(adjust, argument)) adjust <- carried_columns(omics, adjust, argument)
  if (is.atomic(adjust) && is.null(dim(adjust))) {
    return(vector_to_python(adjust))
  }
  table <- clinical_to_python(adjust)
  if (length(table$survival)) {
    abort(sprintf("`%s` holds a Surv, and outcomes must never reach a fit: leave it out.", argument))
  }
  table
}
