test_that("subtypes are joined by sample", {
  reversed <- acc$clinical[92:1, ]
  expect_equal(augment(fit, reversed)$.subtype, fit$subtype[match(reversed$sample, fit$sample)])
  expect_equal(augment(fit)$.confidence, fit$confidence)
})
