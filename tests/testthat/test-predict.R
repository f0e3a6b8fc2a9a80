test_that("one patient, with one omic and its features reordered, is assigned", {
  one <- predict(fit, list(mrna = acc$omics$mrna[198:1, 1, drop = FALSE]))
  expect_equal(one$subtype, fit$subtype[fit$sample == one$sample])
  expect_false(one$outlier)
  expect_warning(partial <- predict(fit, list(mrna = acc$omics$mrna[1:99, ])), "50.0% of 'mrna'")
  expect_equal(attr(partial, "overlap"), c(mrna = 0.5))
})

test_that("a fit survives saveRDS and predicts in a new process", {
  saveRDS(fit, path <- withr::local_tempfile())
  output <- in_new_session(sprintf("cat(predict(readRDS(%s), example_cohort()$omics)$subtype)", deparse(path)))
  expect_equal(utils::tail(output, 1), paste(fit$subtype, collapse = " "))
})

test_that("a version 1 fit still opens whole", {
  saved <- readRDS(test_path("fixtures", "v1-fit.rds"))
  expect_equal(predict(saved$fit, acc$omics["mrna"]), saved$answers, tolerance = 1e-3)
  expect_equal(glance(saved$fit)$n, 79)
  expect_equal(nrow(summary(saved$fit)$embedding), 79)
  attr(saved$fit, "omicsub")$version <- 99L
  expect_error(predict(saved$fit, acc$omics), "newer omicsub")
})

test_that("a model file names nobody and predicts as the fit does", {
  path <- save_model(fit, withr::local_tempfile())
  expect_length(grepRaw("TCGA", readBin(path, "raw", file.size(path))), 0)
  expect_equal(predict(load_model(path), acc$omics), predict(fit, acc$omics))
  expect_error(save_model(fit, path), "Won't replace")
})

test_that("fits that take turns each predict with their own model", {
  other <- subtype_nemo(acc$omics, k = 2)
  for (each in list(fit, other, fit)) expect_equal(predict(each, acc$omics)$subtype, each$subtype)
})
