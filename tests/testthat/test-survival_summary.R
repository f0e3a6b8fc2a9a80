skip_if_not_installed("survival")

test_that("medians and x-year survival are survfit's", {
  expected <- survival::survfit(outcome ~ patients$subtype)
  ours <- survival_summary(fit, acc$clinical, years = 3)
  medians <- summary(expected)$table[, c("median", "0.95LCL", "0.95UCL")]
  expect_equal(as.matrix(ours[c("median", "median_lower", "median_upper")]), medians, ignore_attr = TRUE)
  expect_equal(ours$survival_3y, summary(expected, times = 3 * 365.25)$surv)
})
