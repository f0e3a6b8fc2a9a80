test_that("curves start at 0, in the unit asked for", {
  curves <- survival_curves(published, acc$clinical)
  steps <- survival_steps(curves, "years")
  expect_equal(steps$time[duplicated(steps$subtype)], curves$time / 365.25)
  expect_equal(steps$survival[steps$time == 0], rep(1, nlevels(published)))
})
