test_that("a broken backend shows its real cause", {
  broken <- withr::local_tempdir()
  writeLines("raise ImportError('the library is too old')", file.path(broken, "pandas.py"))
  output <- in_new_session("example_cohort()", c(PYTHONPATH = broken))
  expect_match(paste(output, collapse = " "), "backend could not start.*the library is too old")
})

test_that("a fit can be interrupted, and the session goes on", {
  skip_on_os("windows")
  output <- in_new_session(c(
    "omics <- example_cohort()$omics",
    "invisible(capture.output(omicsub_sitrep()))",
    "system(sprintf('(sleep 1.5; kill -INT %d)', Sys.getpid()), wait = FALSE)",
    "writeLines(tryCatch(class(smmsn(omics, 3, restarts = 300))[1], interrupt = function(signal) 'interrupted'))",
    "writeLines(format(nrow(subtype_nemo(omics, 3))))"
  ))
  expect_equal(utils::tail(output, 2), c("interrupted", "92"))
})

test_that("errors and warnings arrive as plain conditions", {
  expect_error(smmsn(acc$omics, k = 2.5), "^k, the number of subtypes, .* not 2.5.$", class = "omicsub_input_error")
  expect_error(smmsn(acc$omics, k = NA), "can't be NA")
  expect_error(subtype_snf(acc$omics, 3), "SNF needs every omic", class = "omicsub_input_error")
  withr::local_seed(1)
  expect_warning(noise <- smmsn(matrix(rnorm(8000), 200), k = 2, restarts = 1), class = "omicsub_no_structure")
  expect_output(print(noise), "No structure was found")
})

test_that("the progress bar arrives as messages, and only in a console", {
  withr::local_options(omicsub.quiet = FALSE)
  progress <- reticulate::import("omicsub.progress")
  usual <- progress$SILENT_SECONDS
  withr::defer(progress$SILENT_SECONDS <- usual) # nolint: object_name_linter.
  progress$SILENT_SECONDS <- 0 # nolint: object_name_linter.
  expect_no_message(capture.output(invisible(subtype_nemo(acc$omics, 3)), type = "message"))
  local_mocked_bindings(is_watched = function() TRUE)
  expect_match(capture_messages(subtype_nemo(acc$omics, 3)), "^\rPreprocessing omics .* 0/5 ", all = FALSE)
  withr::local_options(omicsub.quiet = TRUE)
  expect_no_message(subtype_nemo(acc$omics, 3))
})

# A stand-in for uv that knows one Python and has no network.
local_offline_uv <- function(envir = parent.frame()) {
  python <- paste0(
    '[{"version": "3.12.1", "version_parts": {"major": 3, "minor": 12, "patch": 1}, "path": null, "symlink": null,',
    ' "url": "none", "variant": "default", "implementation": "cpython"}]'
  )
  uv <- withr::local_tempfile(.local_envir = envir, lines = c(
    "#!/bin/sh",
    sprintf("if [ $1 = python ]; then echo '%s'; exit; fi", python),
    "echo 'error: Failed to fetch: dns error' >&2; exit 2"
  ))
  Sys.chmod(uv, "755")
  uv
}

test_that("offline, the first call gives the installer's cause", {
  skip_on_os("windows")
  output <- in_new_session(
    "invisible(tryCatch(example_cohort(), error = function(problem) cat('CAUGHT', conditionMessage(problem))))",
    c(RETICULATE_PYTHON = NA, RETICULATE_USE_MANAGED_VENV = "yes", RETICULATE_UV = local_offline_uv())
  )
  caught <- sub(".*CAUGHT", "", paste(output, collapse = " "))
  expect_match(caught, "could not download.*dns error.*offline")
  expect_no_match(caught, "Unset")
})

test_that("requirements are declared on loading, which does not load reticulate", {
  output <- in_new_session(c(
    "loaded <- isNamespaceLoaded('reticulate')",
    "cat(loaded, all(omicsub:::python_requirements %in% reticulate::py_require()$packages))"
  ))
  expect_equal(utils::tail(output, 1), "FALSE TRUE")
})

test_that("a Python that reticulate has already started gets all that it lacks", {
  declared <- "numpy"
  local_mocked_bindings(.package = "reticulate", py_require = function(packages) {
    if (missing(packages)) list(packages = declared) else declared <<- c(declared, packages)
  })
  declare_requirements()
  expect_setequal(declared, c("numpy", grep("^numpy", python_requirements, invert = TRUE, value = TRUE)))
})

test_that("every public name of Python is in R, with every argument", {
  renamed <- c(
    sweep = "subtype_sweep", load = "load_model", SMMSN = "smmsn", SubtypeWGME = "subtype_wgme",
    FusedGraph = "subtype_graph", SNF = "subtype_snf", NEMO = "subtype_nemo"
  )
  python <- reticulate::import("omicsub", convert = FALSE)
  signature <- reticulate::import("inspect", convert = FALSE)$signature
  listed <- reticulate::import_builtins()$list
  expect_arguments <- function(theirs, ours, label, own_first = FALSE) {
    theirs <- setdiff(as.character(unlist(listed(signature(theirs)$parameters))), c("self", "verbose"))
    ours <- as.character(names(formals(ours)))
    ours <- c(ours, names(in_python_terms(setNames(ours, ours))))
    expect_equal(setdiff(if (own_first) theirs[-1] else theirs, ours), character(), label = label)
  }
  # R has autoplot(), conditions and classes in their place.
  python_only <- c("figures", "InputError", "OmicsubWarning", "NoStructureWarning", "SubtypePanel")
  for (name in setdiff(unlist(listed(python$`__all__`)), python_only)) {
    ours <- getExportedValue("omicsub", if (name %in% names(renamed)) renamed[[name]] else name)
    expect_arguments(python[[name]], ours, name, own_first = name %in% c("add_subtypes", "methods_text"))
  }
  expect_arguments(python$FusedGraph$assign, predict.omicsub_fit, "predict", own_first = TRUE)
  expect_arguments(python$SubtypePanel$assign, predict.omicsub_panel, "a panel's predict", own_first = TRUE)
})
