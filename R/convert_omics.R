# Whatever holds the omics, as Python takes it. Orientation, names and values are checked there.

# Without `assays`, those of the `fit`'s that these omics have are taken.
omics_to_python <- function(omics, assays = NULL, fit = NULL) {
  if (is.null(omics) && !is.null(assays)) abort("`assays` was given, but no omics.")
  fitted <- if (is.null(assays) && is_fit(fit)) fit_details(fit)$assays
  if (is_study(omics) && length(c(assays, fitted))) omics <- read_study(omics)$omics
  if (is.null(omics) || (is_path(omics) && is.null(assays))) {
    return(if (!is.null(omics)) path_to_python(omics))
  }
  if (inherits(omics, "MultiAssayExperiment")) {
    map <- MultiAssayExperiment::sampleMap(omics)
    omics <- as.list(MultiAssayExperiment::experiments(omics))
  } else {
    map <- NULL
    if ((is.character(omics) || inherits(omics, "SimpleList")) && is.null(dim(omics))) omics <- as.list(omics)
    if (is_one_omic(omics)) omics <- list(omics)
  }
  if (!length(omics)) abort("No omics were given.")
  names(omics) <- omic_names(omics)
  if (any(shared <- assay_owners(fitted) %in% names(omics))) assays <- fitted[shared]
  layers <- choose_assays(names(omics), assays)
  converted <- lapply(names(layers), function(name) {
    omic <- omic_to_python(omics[[name]], name, layers[[name]])
    if (!is.null(map)) {
      own <- map[map$assay == name, ]
      omic$patients <- as.list(stats::setNames(text_or_null(own$primary), text_or_null(own$colname)))
    }
    omic
  })
  stats::setNames(converted, names(layers))
}

# An argument that takes a single omic, which may be a MultiAssayExperiment of one experiment.
one_omic_to_python <- function(x, argument) {
  if (is.null(x)) {
    return(NULL)
  }
  omics <- omics_to_python(if (is_one_omic(x) && !inherits(x, "MultiAssayExperiment")) {
    stats::setNames(list(x), argument)
  } else {
    x
  })
  if (length(omics) > 1) abort(sprintf("`%s` takes one omic: choose among %s.", argument, toString(names(omics))))
  omics[[1]]
}

is_study <- function(x) is_path(x) && (dir.exists(x) || endsWith(tolower(x), ".h5mu"))

is_one_omic <- function(x) !is.list(x) || is.data.frame(x) || !is.null(list_layers(x))

omic_names <- function(omics) {
  given <- if (is.null(names(omics))) character(length(omics)) else names(omics)
  given <- ifelse(is.na(given) | !nzchar(given), paste0("omic", seq_along(omics)), given)
  if (anyDuplicated(given)) abort(sprintf("Two omics are called '%s'.", given[anyDuplicated(given)]))
  given
}

# `assays` lists omics; an entry with a name, such as c(rna = "tpm"), picks one matrix of that omic.
choose_assays <- function(available, assays) {
  if (is.null(assays)) assays <- available
  if (is.numeric(assays)) assays <- available[assays]
  wanted <- assay_owners(assays)
  if (!length(wanted) || !all(wanted %in% available)) {
    abort(sprintf("assays names '%s', but there are only: %s.", setdiff(wanted, available)[1], toString(available)))
  }
  stats::setNames(as.list(ifelse(picks_layer(assays), assays, NA)), wanted)
}

picks_layer <- function(assays) if (is.null(names(assays))) logical(length(assays)) else nzchar(names(assays))

assay_owners <- function(assays) ifelse(picks_layer(assays), names(assays), assays)

omic_to_python <- function(x, name, layer) {
  if (!is.null(layers <- container_layers(x))) {
    x <- layers[[choose_layer(layers, name, layer)]]
  } else if (!is.na(layer)) {
    abort(sprintf("Omic '%s' is a single table, so `assays` can't pick '%s' from it.", name, layer))
  }
  if (is_path(x)) {
    return(path_to_python(x))
  }
  if (inherits(x, c("data.frame", "DataFrame"))) {
    return(omic_frame_to_python(as_frame(x), name))
  }
  values <- omic_values(x, name)
  if (is.character(values)) {
    return(omic_frame_to_python(as_frame(values), name))
  }
  list(
    .omicsub = "matrix", values = values, integer64 = inherits(x, "integer64"), notes = reader_notes(x),
    features = text_or_null(rownames(values)), samples = text_or_null(colnames(values))
  )
}

omic_values <- function(x, name) {
  if (inherits(x, "sparseMatrix")) {
    return(methods::as(methods::as(methods::as(x, "dMatrix"), "generalMatrix"), "CsparseMatrix"))
  }
  if (inherits(x, c("Matrix", "DelayedArray"))) x <- as.matrix(x)
  if (!is.matrix(x) || !is.atomic(x) || inherits(x, c("Surv", "difftime", "Date", "POSIXt", "factor"))) {
    way_out <- if (inherits(x, "RaggedExperiment")) "RaggedExperiment::qreduceAssay() or compactAssay()" else "assay()"
    abort(paste0(
      sprintf("Omic '%s' must be a matrix of features by samples or a path, not %s", name, class(x)[1]),
      if (isS4(x)) sprintf(": take its matrix out first, as with %s, or leave it out with `assays`", way_out), "."
    ))
  }
  if (is_labelled(x)) x <- array(without_declared_missing(x), dim(x), dimnames(x))
  if (is.object(x)) x <- unclass(x)
  # A missing integer or logical would arrive as a number.
  if (!is.double(x) && !is.character(x) && anyNA(x)) storage.mode(x) <- "double"
  x
}

omic_frame_to_python <- function(x, name) {
  # Here the codes are the measurements, as in GISTIC's calls.
  columns <- lapply(as.list(x), function(column) {
    if (is_labelled(column)) without_declared_missing(column) else as_plain_column(column)
  })
  measured <- vapply(columns, function(column) {
    is.atomic(column) && is.null(dim(column)) && is.null(duration_seconds(column)) &&
      !inherits(column, c("Date", "POSIXt"))
  }, logical(1))
  others <- lapply(as.list(x)[!measured], function(column) class(column)[1])
  attributes(columns) <- list(names = names(x), row.names = .row_names_info(x, 0L), class = "data.frame")
  c(frame_to_python(columns, "table"), list(name = name, not_measurements = others))
}

# What a reader noted rides along as an attribute: the source, any kind that the format settles, and what was left out.
matrix_from_python <- function(x) {
  notes <- if (length(x$notes)) structure(x$notes, class = "omicsub_notes")
  dimnames(x$values) <- list(as.character(x$features), as.character(x$samples))
  structure(x$values, notes = notes)
}

reader_notes <- function(x) if (inherits(attr(x, "notes"), "omicsub_notes")) unclass(attr(x, "notes"))

#' @export
print.omicsub_notes <- function(x, ...) {
  writeLines(paste(c(x$source, if (length(x$left_out)) paste(length(x$left_out), "left out")), collapse = "; "))
  invisible(x)
}
