test_that("a sweep's labels are the fits'", {
  swept <- subtype_sweep(list(acc = acc$omics), 2:3, "nemo", n_jobs = 2)
  expect_equal(swept$subtype[swept$k == 3], as.integer(subtype_nemo(acc$omics, 3)$subtype))
})
