# Bioconductor's containers of one omic.

# The matrices in a container, the usual one first; NULL for anything else.
container_layers <- function(x) {
  if (is.list(x)) {
    list_layers(x)
  } else if (inherits(x, "SummarizedExperiment")) {
    as.list(SummarizedExperiment::assays(x))
  } else if (inherits(x, c("eSet", "ExpressionSet"))) {
    layers <- as.list(x@assayData)
    layers[order(names(layers) != "exprs", names(layers))]
  }
}

# edgeR's, limma's and tximport's results are lists, whose other entries (weights, lengths) are not omics.
list_layers <- function(x) {
  if (is.data.frame(x)) {
    return(NULL)
  }
  entries <- unclass(x)
  wanted <- if (inherits(x, "DGEList")) {
    "counts"
  } else if (inherits(x, c("EList", "EListRaw"))) {
    "E"
  } else if (all(c("abundance", "counts", "length") %in% names(entries))) {
    c("counts", "abundance")
  }
  if (!is.null(wanted)) stats::setNames(lapply(wanted, function(name) entries[[name]]), wanted)
}

choose_layer <- function(layers, name, layer) {
  if (!length(layers)) abort(sprintf("Omic '%s' holds no assay.", name))
  if (is.na(layer) && length(layers) > 1) {
    message(sprintf(
      "Using '%s', the first of %s's assays (%s); choose with assays = c(%s = ...).",
      names(layers)[1], name, toString(names(layers)), name
    ))
  }
  if (!is.na(layer) && !layer %in% names(layers)) {
    abort(sprintf("'%s' has no assay '%s', only: %s.", name, layer, toString(names(layers))))
  }
  if (is.na(layer)) 1 else layer
}
