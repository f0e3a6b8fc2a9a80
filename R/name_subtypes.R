#' Name, order, colour and merge subtypes
#'
#' The names are stored in the model, so they reach every table, figure, prediction and file. `levels(fit) <- ` and
#' `levels(fit$subtype) <- ` do the same, and so does reordering the factor, as with [relevel()].
#'
#' @param model,x A fit, a panel, or a model from [load_model()].
#' @param names Each subtype's new name under its present number or name, in the order in which results should list
#'   them; or one name for each subtype in turn. Subtypes that get one name are merged, and [methods_text()] says so.
#'   Those left out keep their names.
#' @param colours Colours, named by new name or one for each in turn. By default each subtype keeps its own.
#' @param value The new levels, as a factor takes them.
#' @return A copy of `model`, whose `prob_` columns follow the names. `levels()` gives the names.
#' @examples
#' fit <- subtype_graph(example_cohort()$omics, k = 3)
#' name_subtypes(fit, c(`2` = "Late", `1` = "Early", `3` = "Late"), colours = c(Late = "firebrick"))
#' levels(fit) <- c("A", "B", "C")
#' tidy(fit)
#' @export
name_subtypes <- function(model, names, colours = NULL) {
  present <- model_levels(fit_details(model))
  if (!all(model[["subtype"]] %in% c(present, NA))) {
    abort("The column `subtype` holds other labels than the model's: name the fit as it came.")
  }
  names <- in_turn(names, present, "names")
  colours <- in_turn(colours, unique(c(names, setdiff(present, names(names)))), "colours")
  rename_fit(follow_levels(model), names, colours)
}

rename_fit <- function(model, names, colours = NULL) {
  details <- attr(model, "omicsub")
  columns <- c("subtype", "confidence", paste0("prob_", model_levels(details)))
  whole <- all(columns %in% names(model))
  result <- call_python(
    "name_subtypes",
    model = live_model(details$model), names = as.list(names), colours = if (length(colours)) as_hexadecimal(colours),
    assignments = if (whole) frame_to_python(as_frame(model)[columns])
  )
  details <- with_model(details, result)
  if (details$method == "panel") {
    return(new_panel(result$tables, details))
  }
  rows <- as_frame(model)
  if (whole) {
    # The new columns take the old ones' place among any that the user has added.
    kept <- as.list(rows)[!names(rows) %in% columns]
    rows <- list2DF(append(kept, as.list(result$assignments), min(match(columns, names(rows))) - 1))
    rows$confidence[is.na(model$subtype)] <- NA
  }
  renamed <- function(subtypes) factor(unname(unlist(result$names)[as.character(subtypes)]), model_levels(details))
  rows$subtype <- renamed(model$subtype)
  if (!is.null(details$labels)) details$labels$subtype <- renamed(details$labels$subtype)
  attributes(rows) <- replace(attributes(model), c("names", "omicsub"), list(names(rows), details))
  rows
}

in_turn <- function(values, subtypes, argument) {
  values <- unlist(values)
  if (length(values) && is.null(names(values)) && length(values) == length(subtypes)) names(values) <- subtypes
  if (anyNA(values) || length(names(values)) != length(values) || anyDuplicated(c("", names(values)))) {
    abort(sprintf("`%s` needs one value for each of %s, or values named by subtype.", argument, toString(subtypes)))
  }
  stats::setNames(as.character(values), names(values))
}

# R and matplotlib know different colours by name.
as_hexadecimal <- function(colours) {
  channels <- tryCatch(grDevices::col2rgb(colours), error = function(cause) abort(conditionMessage(cause)))
  as.list(grDevices::rgb(t(channels), names = names(colours), maxColorValue = 255))
}
