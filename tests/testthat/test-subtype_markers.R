test_that("markers are those of R's own test", {
  markers <- subtype_markers(fit, acc$omics)
  best <- markers[markers$omic == "cnv" & markers$subtype == "2", ][1, ]
  inside <- colnames(acc$omics$cnv) %in% fit$sample[fit$subtype == "2"]
  values <- acc$omics$cnv[best$feature, ]
  expect_equal(best$p_value, wilcox.test(values[inside], values[!inside], exact = FALSE)$p.value)
})

test_that("markers take the fit's kinds, batches and assays", {
  batch <- setNames(rep(c("early", "late"), each = 12), paste0("P", 1:24))
  omics <- list(rna = round(100 + 10 * planted()) + rep(200 * (batch == "late"), each = 60), other = planted())
  found <- subtype_graph(omics, 2, assays = "rna", kinds = c(rna = "continuous"), batch = batch)
  markers <- subtype_markers(unserialize(serialize(found, NULL)), omics)
  labels <- setNames(found$subtype, found$sample)
  expect_equal(markers, subtype_markers(labels, omics, "rna", c(rna = "continuous"), batch))
  expect_setequal(markers$omic, "rna")
  expect_equal(mean(abs(markers$effect_size)), 40, tolerance = 0.05)
  expect_gt(min(markers$auc[markers$effect_size > 0]), 0.9)
  unnamed <- subtype_graph(unname(omics$rna), 2, kinds = "continuous", batch = unname(batch))
  expect_equal(sort(subtype_markers(unnamed, unname(omics$rna))$effect_size), sort(markers$effect_size))
})

test_that("covariates give the t-test of a linear model", {
  age <- setNames(withr::with_seed(2, rnorm(24)), names(alternating))
  markers <- subtype_markers(alternating, planted(), covariates = data.frame(sample = names(age), age)[24:1, ])
  found <- markers[markers$feature == "gene1" & markers$subtype == "B", ]
  expected <- coef(summary(lm(planted()["gene1", ] ~ alternating + age)))["alternatingB", ]
  expect_equal(c(found$effect_size, log(found$p_value)), unname(c(expected[1], log(expected[4]))), tolerance = 1e-4)
})
