skip_if_not_installed("survival")

test_that("the curves are survfit's", {
  expected <- survival::survfit(outcome ~ patients$subtype)
  curves <- survival_curves(fit, acc$clinical)
  columns <- c(time = "time", n_risk = "n.risk", survival = "surv", lower = "lower", upper = "upper")
  for (name in names(columns)) expect_equal(curves[[name]], expected[[columns[[name]]]])
})
