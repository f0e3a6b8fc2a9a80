skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("the oncoprint has the variant classes", {
  plot <- expect_plot(autoplot(oncoprint_table(alternating, maf)), c("gene", "sample", "alteration", "p_adjusted"))
  expect_equal(ggplot2::get_guide_data(plot, "fill")$.label, c("Missense", "Nonsense", "Multi-hit"))
})

test_that("burden is drawn, with gains upwards and losses downwards", {
  expect_plot(autoplot(burden_table(alternating, maf, seg)), c("sample", "measure", "value"))
  expect_plot(autoplot(subtype_burden(alternating, maf, seg)), c("measure", "subtype", "median"))
  lost <- transform(seg, seg.mean = -seg.mean)
  plot <- expect_plot(autoplot(copy_number_table(alternating, lost)), c("subtype", "direction", "region", "frequency"))
  expect_equal(range(ggplot2::layer_data(plot, 2)$y), c(-1, 0))
})
