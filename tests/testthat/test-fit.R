test_that("a fit is a data frame that merges and tabulates", {
  expect_s3_class(fit, "data.frame")
  expect_named(fit, c("sample", "subtype", "confidence", "prob_1", "prob_2", "prob_3"))
  expect_equal(levels(fit$subtype), c("1", "2", "3"))
  expect_setequal(patients$sample, acc$clinical$sample)
  expect_equal(as.vector(table(fit$subtype)), sort(as.vector(table(fit$subtype)), decreasing = TRUE))
})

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

test_that("errors and warnings arrive as plain conditions", {
  expect_error(smmsn(acc$omics, k = 2.5), "^k, the number of subtypes, .* not 2.5.$", class = "omicsub_input_error")
  expect_error(smmsn(acc$omics, k = NA), "can't be NA")
  expect_error(subtype_snf(acc$omics, 3), "SNF needs every omic", class = "omicsub_input_error")
  withr::local_seed(1)
  expect_warning(noise <- smmsn(matrix(rnorm(8000), 200), k = 2, restarts = 1), class = "omicsub_no_structure")
  expect_output(print(noise), "No structure was found")
})

test_that("progress arrives as messages", {
  withr::local_options(omicsub.quiet = FALSE)
  progress <- reticulate::import("omicsub.progress")
  usual <- progress$SECONDS_BETWEEN_LINES
  withr::defer(progress$SECONDS_BETWEEN_LINES <- usual) # nolint: object_name_linter.
  progress$SECONDS_BETWEEN_LINES <- 0 # nolint: object_name_linter.
  expect_match(capture_messages(subtype_nemo(acc$omics, 3))[1], "Preprocessing omics: 0 of 5")
})

test_that("kinds and batches are passed on", {
  batch <- setNames(acc$clinical$sex, acc$clinical$sample)
  steps <- summary(subtype_nemo(acc$omics, 3, kinds = c(mirna = "continuous"), batch = batch))$preprocessing
  expect_equal(steps$kind[steps$omic == "mirna"], "continuous")
  expect_match(steps$steps, "2 batches centred")
  expect_equal(select_k(acc$omics, k = 2:3)$k, 2:3)
})

test_that("the methods behave as R users expect", {
  expect_output(print(fit), "SMMSN: 3 subtypes of 92 patients")
  expect_output(print(fit[1:2, c("sample", "subtype")]), "TCGA")
  expect_output(print(summary(fit)), "omic_weights")
  expect_equal(tidy(fit)$n, as.vector(table(fit$subtype)))
  expect_equal(glance(fit)[c("method", "n", "k")], data.frame(method = "smmsn", n = 92L, k = 3L))
  reversed <- acc$clinical[92:1, ]
  expect_equal(augment(fit, reversed)$.subtype, fit$subtype[match(reversed$sample, fit$sample)])
})
