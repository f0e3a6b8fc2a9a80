skip_if_not_installed("survival")

test_that("each pair's statistic is survdiff's", {
  pairs <- pairwise_survival(fit, acc$clinical, max_permutations = 200)
  expected <- survival::survdiff(outcome ~ subtype, patients, subtype != 3)
  expect_equal(nrow(pairs), 3)
  expect_equal(pairs$statistic[pairs$subtype == 1 & pairs$other == 2], expected$chisq, tolerance = 1e-5)
})
