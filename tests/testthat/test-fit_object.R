for (file in list.files(test_path("fixtures"), "^v[0-9]+-fit[.]rds$")) {
  test_that(paste(file, "opens whole, and gives its stored answers"), {
    saved <- readRDS(test_path("fixtures", file))
    omics <- acc$omics[summary(saved$fit)$preprocessing$omic]
    expect_equal(predict(saved$fit, omics), saved$answers, tolerance = 1e-3, ignore_attr = c("class", "scale"))
    expect_output(print(saved$fit), "SMMSN: 2 subtypes of 79 patients")
    expect_equal(c(glance(saved$fit)$n, nrow(summary(saved$fit)$embedding)), c(79, 79))
    expect_match(methods_text(saved$fit), "spectral clustering")
    model <- load_model(save_model(saved$fit, withr::local_tempfile()))
    expect_equal(predict(model, omics), saved$answers, tolerance = 1e-3, ignore_attr = c("class", "scale"))
    expect_setequal(subtype_markers(saved$fit, omics)$feature, rownames(omics$mrna))
    path <- subtype_report(saved$fit, path = file.path(withr::local_tempdir(), "report.html"))
    expect_match(readLines(path, warn = FALSE), "smmsn(omics, k = 2", fixed = TRUE, all = FALSE)
    skip_if_not_installed("ggplot2")
    expect_equal(nrow(ggplot2::autoplot(saved$fit)$data), 79)
  })
}

# In version 1 a fit had no record, batches or labels.
as_version_1 <- function(fit) {
  attr(fit, "omicsub")[c("record", "batch", "adjust", "labels")] <- NULL
  attr(fit, "omicsub")$version <- 1L
  fit
}

test_that("a version 1 fit finds its batches by their column, or asks for them", {
  samples <- data.frame(run = rep(1:2, each = 12), row.names = colnames(planted()))
  omic <- structure(list(E = planted() + outer(rep(c(5, -5), 30), samples$run), targets = samples), class = "EList")
  found <- subtype_nemo(omic, 2, batch = "run")
  expect_equal(subtype_markers(as_version_1(found), omic), subtype_markers(found, omic))
  expect_error(subtype_markers(as_version_1(found), omic$E), "give `batch`")
})

test_that("a version 1 fit on samples without names, which it counted from 0, is matched by position", {
  found <- subtype_nemo(unname(planted()), 2)
  old <- structure(as_version_1(found), unnamed_samples = NULL)
  old$sample <- as.character(0:23)
  attr(old, "omicsub")$tables$embedding$sample <- 0:23
  expect_equal(subtype_markers(old, unname(planted())), subtype_markers(found, unname(planted())))
})

test_that("a fit holds plain data alone", {
  pointers <- 0
  serialize(fit, NULL, refhook = function(reference) {
    pointers <<- pointers + 1
    NULL
  })
  expect_equal(pointers, 0)
})

test_that("a newer or a damaged fit is refused", {
  newer <- damaged <- fit
  attr(newer, "omicsub")$version <- 99L
  expect_error(predict(newer, acc$omics), "newer omicsub")
  attr(damaged, "omicsub")$model[20000:21000] <- as.raw(0)
  expect_error(predict(damaged, acc$omics), "checksum", class = "omicsub_input_error")
  expect_error(save_model(damaged, withr::local_tempfile()), "checksum")
})
