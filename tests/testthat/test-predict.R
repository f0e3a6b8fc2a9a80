test_that("one patient, with one omic and its features reordered, is assigned", {
  one <- predict(fit, list(mrna = acc$omics$mrna[198:1, 1, drop = FALSE]))
  expect_equal(one$subtype, fit$subtype[fit$sample == one$sample])
  expect_false(one$outlier)
  expect_warning(partial <- predict(numbered, list(omic1 = arrivals$omic1[1:100, ])), "50")
  expect_equal(attr(partial, "overlap"), c(omic1 = 0.5))
  expect_gt(attr(partial, "retained"), 0.8)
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

test_that("another platform's scale is found, and its probes are mapped", {
  own <- predict(named, arrivals["omic1"])
  expect_equal(attr(own, "scale"), c(omic1 = "training"))
  probes <- data.frame(probe = paste0("probe", 1:200, "_at"), gene = rownames(arrivals$omic1))
  array <- list(omic1 = `rownames<-`(8 + 5 * arrivals$omic1, probes$probe))
  for (map in list(probes, setNames(probes$gene, probes$probe), data.frame(probes, row.names = 1))) {
    found <- quietly(predict(named, array, feature_map = map))
    expect_equal(found$subtype, own$subtype)
    expect_equal(attr(found, "scale"), c(omic1 = "rescaled"))
  }
})
