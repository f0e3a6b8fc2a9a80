test_that("a sweep's labels are the fits'", {
  swept <- subtype_sweep(list(acc = acc$omics), 2:3, "nemo", n_jobs = 2)
  expect_equal(swept$subtype[swept$k == 3], as.integer(subtype_nemo(acc$omics, 3)$subtype))
})

test_that("kinds, batches and the device reach the fits", {
  batch <- setNames(rep(1:2, each = 12), paste0("P", 1:24))
  shifted <- list(rna = planted() + outer(rep(c(50, -50), 30), batch))
  expect_planted(subtype_sweep(list(a = shifted), 2, "graph", batch = batch)$subtype)
  swept <- subtype_sweep(list(a = shifted, b = shifted), 2, "graph", batch = list(b = batch))
  expect_equal(as.vector(table(swept$subtype[swept$cohort == "a"], batch)) %% 12, rep(0, 4))
  expect_planted(swept$subtype[swept$cohort == "b"])
  expect_error(subtype_sweep(list(a = shifted), 2, "graph", kinds = c(dna = "beta")), "'dna'")
  expect_error(subtype_sweep(list(a = shifted), 2, "graph", device = "cuda"), "`device`")
  expect_equal(subtype_sweep(list(a = list(unname(planted()))), 2, "graph")$sample, as.character(1:24))
})
