test_that("a model is opened once for loading and predicting", {
  path <- save_model(subtype_nemo(planted(), 2), withr::local_tempfile())
  predict(fit, acc$omics)
  model <- load_model(path)
  opened <- state$last_model$object
  expect_planted(predict(model, planted())$subtype)
  expect_identical(state$last_model$object, opened)
  expect_equal(nrow(model), 0)
})
