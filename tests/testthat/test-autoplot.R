test_that("autoplot draws the tidy tables in the report's colours", {
  skip_if_not_installed("ggplot2")
  survival <- ggplot2::autoplot(fit, "survival", clinical = acc$clinical)
  expect_equal(survival$data, survival_curves(fit, acc$clinical))
  in_months <- ggplot2::autoplot(fit, "survival", clinical = acc$clinical, endpoint = "OS", time_unit = "months")
  expect_equal(c(in_months$labels$x, in_months$labels$y), c("Months", "Overall survival"))
  points <- ggplot2::layer_data(ggplot2::autoplot(fit))
  expect_equal(as.vector(table(points$colour)[c("#0072B2", "#E69F00", "#009E73")]), tidy(fit)$n)
  expect_equal(nrow(ggplot2::layer_data(ggplot2::autoplot(fit, "consensus"))), 92^2)
  expect_equal(sum(ggplot2::layer_data(ggplot2::autoplot(fit, "importance", omics = acc$omics))$xmax), 1)
})

test_that("each type draws, and the consensus says what it is", {
  skip_if_not_installed("ggplot2")
  for (type in c("silhouette", "k", "confidence", "hazards", "heatmap", "markers")) {
    expect_plot(quietly(ggplot2::autoplot(named, type, simulated$clinical[1:54, ], discovery)))
  }
  expect_match(ggplot2::autoplot(named, "consensus")$labels$subtitle, "without resampling")
  expect_match(ggplot2::autoplot(named, "consensus", omics = discovery, resamples = 2)$labels$subtitle, "refits")
  expect_error(ggplot2::autoplot(named, "heatmap"), "needs `omics`")
})

test_that("results that have a plot are data frames to dplyr and merge", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("ggplot2")
  markers <- subtype_markers(named, discovery)
  expect_equal(nrow(merge(markers, tidy(named), by = "subtype")), nrow(markers))
  expect_equal(dplyr::count(dplyr::bind_rows(markers, markers), subtype)$n, rep(600, 3))
  basal <- ggplot2::autoplot(dplyr::filter(markers, subtype == "Basal"))
  expect_setequal(ggplot2::layer_data(basal, 2)$colour, "#FF0000")
})
