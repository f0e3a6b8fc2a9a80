test_that("those at risk were followed for at least that long", {
  found <- numbers_at_risk(survival_curves(published, acc$clinical), 1000)
  expect_equal(found$n_risk, as.vector(with(acc$clinical, table(published_subtype[time >= 1000]))))
})
