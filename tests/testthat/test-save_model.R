test_that("a model file names nobody and predicts as the fit does", {
  path <- save_model(fit, withr::local_tempfile())
  expect_length(grepRaw("TCGA", readBin(path, "raw", file.size(path))), 0)
  expect_equal(predict(load_model(path), acc$omics), predict(fit, acc$omics))
  expect_error(save_model(fit, path), "Won't replace")
})
