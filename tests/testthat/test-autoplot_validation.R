skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("a validation shows hazard ratios where it has them", {
  clinical <- simulated$clinical
  with_survival <- validate_subtypes(named, discovery, arrivals, clinical, clinical, permutations = 200)
  plot <- expect_plot(autoplot(with_survival), c("prevalence", "prevalence_new", "reproduced"))
  expect_equal(nlevels(ggplot2::layer_data(plot, 3)$PANEL), 6)
  without <- autoplot(with_survival[!grepl("hazard", names(with_survival))])
  expect_equal(nlevels(ggplot2::layer_data(without, 3)$PANEL), 5)
})

test_that("a panel and an explanation are drawn", {
  expect_plot(autoplot(panel), c("size", "chosen"))
  plot <- expect_plot(autoplot(explain_subtype(panel, arrivals, colnames(arrivals$omic1)[1]), top = 5))
  expect_equal(ggplot2::layer_data(plot)$x, plot$data$contribution)
})
