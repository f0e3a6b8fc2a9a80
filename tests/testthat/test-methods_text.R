test_that("the text names the steps before the networks, for a fit and for its model file", {
  expect_match(methods_text(fit), "92 patients.*cross-omic.*spectral clustering.*SMMSN")
  expect_equal(methods_text(load_model(save_model(fit, withr::local_tempfile()))), methods_text(fit))
  expect_error(methods_text(as.data.frame(fit)[c("sample", "subtype")]), "not a fit")
})
