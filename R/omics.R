# Whatever holds the omics, as Python takes it. Orientation, names and values are checked there.

omics_to_python <- function(omics, assays = NULL) {
  if (is.null(omics) || is_path(omics)) {
    return(if (!is.null(omics)) path_to_python(omics))
  }
  if (inherits(omics, "MultiAssayExperiment")) {
    map <- MultiAssayExperiment::sampleMap(omics)
    omics <- as.list(MultiAssayExperiment::experiments(omics))
  } else {
    map <- NULL
    if (is.character(omics) && is.null(dim(omics))) omics <- as.list(omics)
    if (!is.list(omics) || is.data.frame(omics)) omics <- list(omics)
  }
  if (!length(omics)) abort("No omics were given.")
  names(omics) <- omic_names(omics)
  layers <- choose_assays(names(omics), assays)
  converted <- lapply(names(layers), function(name) {
    omic <- omic_to_python(omics[[name]], name, layers[[name]])
    if (!is.null(map)) {
      own <- map[map$assay == name, ]
      omic$patients <- text_or_null(own$primary[match(omic$samples, own$colname)])
    }
    omic
  })
  stats::setNames(converted, names(layers))
}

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
  picks <- if (is.null(names(assays))) logical(length(assays)) else nzchar(names(assays))
  wanted <- ifelse(picks, names(assays), assays)
  if (!length(wanted) || !all(wanted %in% available)) {
    abort(sprintf("assays names '%s', but there are only: %s.", setdiff(wanted, available)[1], toString(available)))
  }
  stats::setNames(as.list(ifelse(picks, assays, NA)), wanted)
}

omic_to_python <- function(x, name, layer) {
  if (is_path(x)) {
    return(path_to_python(x))
  }
  if (inherits(x, "SummarizedExperiment")) x <- experiment_matrix(x, name, layer)
  if (inherits(x, "ExpressionSet")) x <- methods::slot(x, "assayData")$exprs
  if (inherits(x, "DataFrame")) x <- as.data.frame(x, optional = TRUE)
  if (is.data.frame(x)) {
    return(list(.omicsub = "table", name = name, frame = frame_to_python(x)))
  }
  if (length(dim(x)) != 2) {
    abort(sprintf("Omic '%s' must be a matrix of features by samples or a path, not %s.", name, class(x)[1]))
  }
  axes <- list(features = text_or_null(rownames(x)), samples = text_or_null(colnames(x)))
  if (inherits(x, "sparseMatrix")) {
    x <- methods::as(methods::as(methods::as(x, "dMatrix"), "generalMatrix"), "CsparseMatrix")
    return(c(list(.omicsub = "matrix", values = x), axes))
  }
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    return(omic_to_python(as.data.frame(x, optional = TRUE), name, layer))
  }
  # A missing integer or logical would arrive as a number.
  if (!is.double(x) && anyNA(x)) storage.mode(x) <- "double"
  c(list(.omicsub = "matrix", values = x), axes)
}

experiment_matrix <- function(experiment, name, layer) {
  layers <- SummarizedExperiment::assayNames(experiment)
  if (is.na(layer) && length(layers) > 1) {
    message(sprintf(
      "Using '%s', the first of %s's assays (%s); choose with assays = c(%s = ...).",
      layers[1], name, toString(layers), name
    ))
  }
  if (!is.na(layer) && !layer %in% layers) {
    abort(sprintf("'%s' has no assay '%s', only: %s.", name, layer, toString(layers)))
  }
  SummarizedExperiment::assay(experiment, if (is.na(layer)) 1 else layer)
}

# A single name, with a container that has colData, means that column of it.
batch_to_python <- function(batch, omics) {
  if (is_path(batch) && is.null(names(batch)) && inherits(omics, c("MultiAssayExperiment", "SummarizedExperiment"))) {
    patients <- SummarizedExperiment::colData(omics)
    if (!batch %in% names(patients)) abort(sprintf("colData has no column '%s' of batches.", batch))
    batch <- stats::setNames(patients[[batch]], rownames(patients))
  }
  if (!is.null(batch) && !is.atomic(batch)) abort("batch must be a vector, named by sample.")
  if (!is.null(batch)) vector_to_python(batch)
}
