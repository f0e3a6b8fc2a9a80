test_that("a fit is a data frame that merges and tabulates", {
  expect_s3_class(fit, "data.frame")
  expect_named(fit, c("sample", "subtype", "confidence", "prob_1", "prob_2", "prob_3"))
  expect_equal(levels(fit$subtype), c("1", "2", "3"))
  expect_setequal(patients$sample, acc$clinical$sample)
  expect_equal(as.vector(table(fit$subtype)), sort(as.vector(table(fit$subtype)), decreasing = TRUE))
})

test_that("forked children fit after their parent has", {
  skip_on_os("windows")
  output <- in_new_session(env = c(OMP_NUM_THREADS = "2"), c(
    "omics <- example_cohort()$omics['mrna']",
    "first <- smmsn(omics, 2, restarts = 1)",
    "fits <- parallel::mclapply(2:3, function(k) smmsn(omics, k, restarts = 1), mc.cores = 2)",
    "cat(vapply(fits, function(fit) nlevels(fit$subtype), 0), identical(fits[[1]]$subtype, first$subtype))"
  ))
  expect_equal(utils::tail(output, 1), "2 3 TRUE")
})
