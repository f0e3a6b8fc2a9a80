test_that("the means are those of survfit()", {
  skip_if_not_installed("survival")
  curves <- survival::survfit(survival::Surv(time, event) ~ published_subtype, acc$clinical)
  expected <- summary(curves, rmean = 3 * 365.25)$table[, "rmean"]
  expect_equal(restricted_mean_survival(published, acc$clinical, horizon = 3)$rmst, unname(expected))
})
