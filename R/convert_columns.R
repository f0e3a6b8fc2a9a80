# One vector on its way to or from Python, as a `mode`, doubles and `levels`. r/columns.py is the other half.
# Classes are read from their attributes, so that each keeps its meaning whether or not its package is loaded.

# lubridate's lengths, as in as.duration().
seconds_in <- c(secs = 1, mins = 60, hours = 3600, days = 86400, weeks = 604800, months = 2629800, years = 31557600)

column_to_python <- function(x) {
  if (inherits(x, "integer64")) {
    coded("integer64", x)
  } else if (!is.null(seconds <- duration_seconds(x))) {
    coded("duration", seconds)
  } else if (inherits(x, c("Date", "POSIXt"))) {
    coded("date", as.POSIXct(x))
  } else if (is_labelled(x)) {
    column_to_python(by_labels(x))
  } else if (is.factor(x)) {
    coded_text(if (is.ordered(x)) "ordered" else "factor", x, levels(x))
  } else if (is.numeric(x) || is.logical(x)) {
    coded(typeof(x), x)
  } else {
    coded_text("character", x, unique(as.character(x)))
  }
}

coded <- function(mode, values, levels = NULL) {
  list(mode = mode, values = as.array(as.double(unclass(values))), levels = levels)
}

coded_text <- function(mode, x, levels) {
  levels <- levels[!is.na(levels)]
  coded(mode, match(as.character(x), levels), as.list(enc2utf8(levels)))
}

# NULL for anything but a length of time.
duration_seconds <- function(x) {
  kind <- if (isS4(x)) class(x)[1] else if (inherits(x, "difftime")) "difftime" else ""
  switch(kind,
    difftime = bare(x) * seconds_in[[attr(x, "units")]],
    Duration = ,
    Interval = bare(x),
    Period = {
      parts <- c(minute = "mins", hour = "hours", day = "days", month = "months", year = "years")
      Reduce(`+`, Map(`*`, attributes(x)[names(parts)], seconds_in[parts]), bare(x))
    }
  )
}

bare <- function(x) `attributes<-`(x, NULL)

is_labelled <- function(x) !is.factor(x) && any(c("labels", "na_values", "na_range") %in% names(attributes(x)))

# The values of a column from SPSS, Stata or SAS, less those that it declares missing.
without_declared_missing <- function(x) {
  values <- bare(x)
  limits <- attr(x, "na_range", exact = TRUE)
  if (!is.null(limits)) values[which(values >= limits[1] & values <= limits[2])] <- NA
  values[values %in% attr(x, "na_values", exact = TRUE)] <- NA
  values
}

# A factor if every value has a label, and text if only some have: Python reads "Unknown" among numbers as missing.
by_labels <- function(x) {
  values <- without_declared_missing(x)
  labels <- attr(x, "labels", exact = TRUE)
  labels <- labels[!is.na(labels) & labels %in% values]
  if (is.null(names(labels)) || !length(labels)) {
    return(values)
  }
  text <- names(labels)[match(values, labels)]
  if (identical(is.na(text), is.na(values))) {
    factor(text, unique(names(labels)[order(labels)]))
  } else {
    ifelse(is.na(text), as.character(values), text)
  }
}

column_from_python <- function(column) {
  values <- as.vector(column$values)
  values[is.nan(values)] <- NA
  switch(column$mode,
    character = as.character(unlist(column$levels))[values],
    duration = as.difftime(values / seconds_in[["days"]], units = "days"),
    date = .POSIXct(values, "UTC"),
    as.vector(values, column$mode)
  )
}
