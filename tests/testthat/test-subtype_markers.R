test_that("markers are those of R's own test", {
  markers <- subtype_markers(fit, acc$omics)
  best <- markers[markers$omic == "cnv" & markers$subtype == "2", ][1, ]
  inside <- colnames(acc$omics$cnv) %in% fit$sample[fit$subtype == "2"]
  values <- acc$omics$cnv[best$feature, ]
  expect_equal(best$p_value, wilcox.test(values[inside], values[!inside], exact = FALSE)$p.value)
})
