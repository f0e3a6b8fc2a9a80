test_that("autoplot draws the tidy tables in the report's colours", {
  skip_if_not_installed("ggplot2")
  survival <- ggplot2::autoplot(fit, "survival", clinical = acc$clinical)
  expect_equal(survival$data, survival_curves(fit, acc$clinical))
  points <- ggplot2::layer_data(ggplot2::autoplot(fit))
  expect_equal(as.vector(table(points$colour)[c("#0072B2", "#E69F00", "#009E73")]), tidy(fit)$n)
  expect_equal(nrow(ggplot2::layer_data(ggplot2::autoplot(fit, "consensus"))), 92^2)
  expect_equal(sum(ggplot2::layer_data(ggplot2::autoplot(fit, "importance", omics = acc$omics))$xmax), 1)
})
