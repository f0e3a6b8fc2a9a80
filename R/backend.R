state <- new.env(parent = emptyenv())

# Loading reticulate takes a second, so until something needs it the declaration waits in a hook.
.onLoad <- function(libname, pkgname) {
  state$process <- Sys.getpid()
  if (isNamespaceLoaded("reticulate")) {
    declare_requirements()
  } else {
    setHook(packageEvent("reticulate", "onLoad"), declare_requirements)
  }
}

declare_requirements <- function(...) {
  if (!reticulate::py_available()) {
    return(reticulate::py_require(python_requirements, python_version = python_version))
  }
  # A running Python installs them at once, or warns. It refuses them all if it has one under other bounds, as numpy.
  package <- function(requirement) tolower(sub("[^[:alnum:]._-].*", "", requirement))
  lacking <- function() {
    python_requirements[!package(python_requirements) %in% package(reticulate::py_require()$packages)]
  }
  if (length(lacking())) with_suitable_torch(reticulate::py_require(lacking()))
  if (length(lacking())) reticulate::py_require(lacking())
}

python_version <- ">=3.11"

# This spares a machine with no GPU gigabytes of CUDA. It needs PyTorch's own index, which a network that allows only a
# mirror of PyPI lacks, so each caller tries again without it.
with_suitable_torch <- function(attempt) {
  if (!nzchar(Sys.getenv("UV_TORCH_BACKEND"))) {
    withr::with_envvar(c(UV_TORCH_BACKEND = "auto"), suppressWarnings(attempt))
  }
}

backend <- function() {
  if (is.null(state$bridge)) {
    state$bridge <- tryCatch(start_backend(), error = function(cause) {
      abort(paste("omicsub's Python backend could not start:", backend_problem(cause)), "omicsub_backend_error")
    })
  }
  state$bridge
}

start_backend <- function() {
  with_suitable_torch(reticulate::py_available(initialize = TRUE))
  reticulate::import_from_path("omicsub.r.bridge", system.file("python", package = "omicsub", mustWork = TRUE))
}

backend_problem <- function(cause) {
  problem <- conditionMessage(cause)
  own_python <- "point RETICULATE_PYTHON at a Python that has omicsub's requirements, and restart R."
  if (!Sys.getenv("RETICULATE_PYTHON") %in% c("", "managed")) {
    paste0(problem, "\nUnset RETICULATE_PYTHON to let reticulate provide a Python, or ", own_python)
  } else if (is_download_failure(problem)) {
    paste0(
      "reticulate could not download Python and omicsub's requirements, as it must the first time.\n",
      installer_message(), "\nIf this machine is offline, connect it for one call; or ", own_python
    )
  } else {
    paste0(problem, "\nreticulate chose this Python (see omicsub_sitrep()). To use another, ", own_python)
  }
}

is_download_failure <- function(problem) {
  if (reticulate::py_available()) {
    isTRUE(reticulate::py_config()$ephemeral) && grepl("No module named", problem, fixed = TRUE)
  } else {
    grepl("Installation of Python not found", problem, fixed = TRUE)
  }
}

# reticulate lets uv's message scroll past, and reports only that it found no Python.
installer_message <- function() {
  lines <- tryCatch(
    suppressWarnings(reticulate::uv_run_tool(
      "python", "--version",
      with = python_requirements, python_version = python_version, stdout = TRUE, stderr = TRUE
    )),
    error = conditionMessage
  )
  paste(utils::tail(lines, 6), collapse = "\n")
}

# Python returns its warnings and errors as data, so that they reach the user as plain R conditions.
call_python <- function(.name, ...) {
  arguments <- list(...)
  show <- if (!isTRUE(getOption("omicsub.quiet")) && is_watched()) draw_progress
  result <- backend()$call(.name, if (length(arguments)) arguments else reticulate::dict(), show)
  for (problem in result$warnings) {
    kind <- if (problem$class == "NoStructureWarning") "omicsub_no_structure"
    warning(warningCondition(problem$message, class = c(kind, "omicsub_warning")))
  }
  if (!is.null(result$error)) {
    abort(result$error$message, result$error$class, python_traceback = result$error$traceback)
  }
  plottable(from_python(result$value), .name)
}

# Whether messages go to a console, and not to a log or a document. Of forked workers, none draws.
is_watched <- function() {
  console <- isatty(stderr()) || (interactive() && !.Platform$GUI %in% c("X11", "RTerm", "unknown"))
  diverted <- sink.number("message") != 2 || isTRUE(getOption("knitr.in.progress"))
  console && !diverted && identical(Sys.getpid(), state$process)
}

# As a message, so that suppressMessages() hides it. A line that wrapped could not be drawn over.
draw_progress <- function(text) {
  if (nzchar(text)) message(substr(text, 1, getOption("width")), appendLF = FALSE, domain = NA)
  NULL
}

# A table that has a figure is classed after the function that made it.
plottable <- function(value, name) {
  class <- paste0("omicsub_", name)
  if (is.data.frame(value) && exists(paste0("autoplot.", class), topenv(), inherits = FALSE)) {
    class(value) <- c(class, "omicsub_result", "data.frame")
  }
  value
}

abort <- function(message, class = "omicsub_input_error", ...) {
  stop(errorCondition(message, ..., class = c(class, "omicsub_error")))
}
