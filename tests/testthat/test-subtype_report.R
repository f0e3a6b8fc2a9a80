test_that("the report has the fit's own record and the call that repeats it", {
  path <- subtype_report(fit, path = file.path(withr::local_tempdir(), "report.html"))
  page <- paste(readLines(path, warn = FALSE), collapse = " ")
  expect_match(page, substr(methods_text(fit), 1, 80), fixed = TRUE)
  expect_match(page, "smmsn(omics, k = 3, seed = 0", fixed = TRUE)
  expect_equal(read.csv(file.path(dirname(path), "report_files", "losses.csv"))$loss, summary(fit)$history$loss)
})

test_that("the README's example runs", {
  # R CMD check keeps the source package beside the tests.
  readme <- Find(file.exists, test_path("..", "..", c("README.md", file.path("00_pkg_src", "omicsub", "README.md"))))
  skip_if(is.null(readme))
  lines <- readLines(readme)
  code <- lines[-seq_len(match("```r", lines))]
  withr::local_dir(withr::local_tempdir())
  eval(parse(text = code[seq_len(match("```", code) - 1)]), new.env())
  expect_true(file.exists(file.path("report_files", "survival_test.csv")))
})

test_that("names, colours, several endpoints and a validation reach the report", {
  clinical <- with(simulated$clinical, data.frame(
    sample, OS.time = time, OS = event, PFS.time = time / 2, PFS = event
  ))
  path <- file.path(withr::local_tempdir(), "report.html")
  validation <- validate_subtypes(named, discovery, arrivals, permutations = 200)
  quietly(subtype_report(named, NULL, clinical[1:54, ], path, endpoint = c("OS", "PFS"), validation = validation))
  files <- file.path(dirname(path), "report_files")
  expect_match(list.files(files), "_pfs.csv", all = FALSE)
  expect_equal(read.csv(file.path(files, "validation.csv"))$subtype, levels(named))
})

test_that("a second cohort is validated as validate_subtypes() does, on the columns that the report is of", {
  skip_if_not_installed("survival")
  clinical <- simulated$clinical["sample"]
  clinical$y <- with(simulated$clinical, survival::Surv(time, event))
  clinical$other <- survival::Surv(simulated$clinical$time, rep(1, 90))
  second <- list(omics = arrivals, clinical = clinical[55:90, ])
  expected <- validate_subtypes(named, discovery, arrivals, clinical[1:54, ], second$clinical, time = "y")
  # Only this section, to spare the time of the others.
  page <- reticulate::import("omicsub.report.page", convert = FALSE)
  sections <- page$SECTIONS
  withr::defer(page$SECTIONS <- sections)
  page$SECTIONS <- list(Validation = page$second_cohort)
  path <- file.path(withr::local_tempdir(), "report.html")
  subtype_report(named, discovery, clinical[1:54, ], path, time = "y", validation = second)
  columns <- c("n_new", "p_correlation", "events", "events_new", "hazard_ratio_new")
  written <- read.csv(file.path(dirname(path), "report_files", "validation.csv"))
  expect_equal(written[columns], as.data.frame(expected)[columns])
})
