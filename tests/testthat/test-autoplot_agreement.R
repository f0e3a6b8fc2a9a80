skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("each ribbon keeps its width, and ends in its own subtype", {
  labelings <- list(a = alternating, b = replace(alternating, 1:4, "B"), c = alternating[-1])
  plot <- expect_plot(autoplot(agreement_table(labelings)), c("labeling", "n", "subtype", "start"), rows = 12)
  first <- ggplot2::layer_data(plot)
  expect_setequal(round(abs(first$ymax - first$ymin), 6), c(1, 10, 12))
  expect_setequal(ggplot2::layer_data(plot, 3)$label, c("A", "B", "none"))
  expect_plot(autoplot(compare_subtypes(labelings[1:2])), c("labeling", "ari_a"))
})
