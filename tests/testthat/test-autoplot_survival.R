skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("Kaplan-Meier curves have bands, years and the numbers at risk", {
  curves <- survival_curves(published, acc$clinical)
  plot <- expect_plot(autoplot(curves, times = c(0, 5)), c("subtype", "time", "survival", "lower"))
  expect_equal(plot$labels$x, "Years")
  followed <- with(acc$clinical, rbind(table(published_subtype), table(published_subtype[time >= 5 * 365.25])))
  expect_equal(ggplot2::layer_data(plot, 6)$label, as.vector(followed))
  expect_length(autoplot(curves, bands = FALSE, risk_table = FALSE)$layers, length(plot$layers) - 4)
})

test_that("forest plots show each estimate", {
  plot <- expect_plot(autoplot(hazard_ratios(published, acc$clinical, "age")), c("term", "text"))
  expect_equal(10^ggplot2::layer_data(plot, 3)$x, plot$data$hazard_ratio)
  expect_plot(autoplot(restricted_mean_survival(published, acc$clinical, 5)), c("subtype", "rmst", "lower"))
  expect_plot(autoplot(quietly(treatment_response(published, acc$clinical, "radiation"))), c("term", "hazard_ratio"))
  expect_plot(autoplot(quietly(find_biomarkers(published, acc$omics["mrna"], acc$clinical, top = 3, repeats = 1))))
})
