state <- new.env(parent = emptyenv())

backend <- function() {
  if (is.null(state$bridge)) {
    state$bridge <- tryCatch(start_backend(), error = function(cause) {
      abort(paste0(
        "omicsub's Python backend could not start: ", conditionMessage(cause), "\n", backend_hint
      ), "omicsub_backend_error")
    })
  }
  state$bridge
}

backend_hint <- paste(
  "Unset RETICULATE_PYTHON to let reticulate provide a Python, or point it at one that has omicsub's",
  "requirements; omicsub_sitrep() shows which is in use."
)

start_backend <- function() {
  running <- reticulate::py_available()
  if (!running || !nzchar(Sys.getenv("RETICULATE_PYTHON"))) {
    reticulate::py_require(python_requirements, python_version = if (!running) ">=3.11")
  }
  if (!running && !nzchar(Sys.getenv("UV_TORCH_BACKEND"))) {
    # This spares a machine with no GPU gigabytes of CUDA. It needs PyTorch's own index, which a network that
    # allows only a mirror of PyPI lacks; there the import below starts Python without it.
    withr::with_envvar(c(UV_TORCH_BACKEND = "auto"), try(reticulate::py_available(initialize = TRUE), silent = TRUE))
  }
  reticulate::import_from_path("omicsub.r.bridge", system.file("python", package = "omicsub", mustWork = TRUE))
}

# Python returns its warnings and errors as data, so that they reach the user as plain R conditions.
call_python <- function(.name, ...) {
  arguments <- list(...)
  show <- function(line) {
    if (!isTRUE(getOption("omicsub.quiet"))) message(line)
    NULL
  }
  result <- backend()$call(.name, if (length(arguments)) arguments else reticulate::dict(), show)
  for (problem in result$warnings) {
    kind <- if (problem$class == "NoStructureWarning") "omicsub_no_structure"
    warning(warningCondition(problem$message, class = c(kind, "omicsub_warning")))
  }
  if (!is.null(result$error)) {
    abort(result$error$message, result$error$class, python_traceback = result$error$traceback)
  }
  from_python(result$value)
}

abort <- function(message, class = "omicsub_input_error", ...) {
  stop(errorCondition(message, ..., class = c(class, "omicsub_error")))
}

#' Show the Python, versions and device in use
#'
#' With no Python configured, the first call to any function has reticulate provide one. To use your own, set the
#' environment variable `RETICULATE_PYTHON` before that call. `options(omicsub.quiet = TRUE)` hides progress.
#'
#' @return Invisibly, the named character vector that is shown. If the backend can't start, it has the cause.
#' @examples
#' omicsub_sitrep()
#' @export
omicsub_sitrep <- function() {
  python <- tryCatch(unlist(call_python("sitrep")), omicsub_error = function(cause) {
    c(python = if (reticulate::py_available()) reticulate::py_exe() else "none", problem = conditionMessage(cause))
  })
  report <- c(
    R = as.character(getRversion()),
    reticulate = as.character(utils::packageVersion("reticulate")),
    RETICULATE_PYTHON = Sys.getenv("RETICULATE_PYTHON", "(not set)"),
    python
  )
  writeLines(paste(format(names(report)), report))
  invisible(report)
}
