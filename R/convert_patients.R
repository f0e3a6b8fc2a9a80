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
    frame_to_python(by_position(as_frame(x)), "labels")
  } else {
    abort(paste0("Subtypes must be a fit, a data frame or labels named by sample, not ", class(x)[1], "."))
  }
}

# Where the omics had no names, `sample` holds column numbers, which must never meet a table's ids.
by_position <- function(x) {
  count <- attr(x, "unnamed_samples")
  if (is.null(count) || !all(x[["sample"]] %in% seq_len(count))) {
    return(x)
  }
  data.frame(x[match(seq_len(count), x$sample), names(x) != "sample", drop = FALSE], row.names = NULL)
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

# A single name, with a container that has a table of its samples, means that column of it.
batch_to_python <- function(batch, omics) {
  if (is_path(batch) && is.null(names(batch))) {
    samples <- sample_table(omics)
    if (!batch %in% names(samples)) {
      abort(sprintf("The omics carry no column '%s' of batches: give `batch` as a vector named by sample.", batch))
    }
    batch <- `names<-`(samples[[batch]], if (row_name_kind(samples) != "automatic") rownames(samples))
  }
  if (!is.null(batch)) batch <- as_plain_column(batch)
  if (!is.null(batch) && !is.atomic(batch)) abort("batch must be a vector, named by sample.")
  if (!is.null(batch)) vector_to_python(batch)
}
