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

test_that("fits that take turns each predict with their own model", {
  other <- subtype_nemo(acc$omics, k = 2)
  for (each in list(fit, other, fit)) expect_equal(predict(each, acc$omics)$subtype, each$subtype)
})
