test_that("R and Python give the same result, and R's random state is left alone", {
  withr::local_seed(1)
  before <- .Random.seed
  wgme <- subtype_wgme(acc$omics, k = 3, seed = 2, restarts = 1)
  expect_identical(.Random.seed, before)
  python <- reticulate::py_run_string(local = TRUE, paste(
    "import omicsub",
    "model = omicsub.SubtypeWGME(3, random_state=2, n_restarts=1).fit(omicsub.example_cohort()[0])",
    "confidence = model.assignments_['confidence'].tolist()",
    sep = "\n"
  ))
  expect_identical(wgme$confidence, python$confidence)
})
