skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("the choice of k rings the chosen one", {
  plot <- expect_plot(autoplot(select_k(discovery, 2:4)), c("k", "chosen"))
  expect_setequal(ggplot2::layer_data(plot, 3)$x, 3)
})

test_that("the patients are drawn in their subtypes' colours", {
  points <- ggplot2::layer_data(expect_plot(autoplot(embedding_table(named))))
  expect_equal(sum(points$colour == "#FF0000"), sum(named$subtype == "Basal"))
  expect_plot(autoplot(consensus_subtypes(named, discovery, 8)), c("subtype", "row", "column", "consensus"))
  expect_plot(autoplot(alternative_subtypes(named, discovery, 1)), "partition")
})

test_that("probabilities are stacked to 1", {
  plot <- expect_plot(autoplot(predict(named, arrivals)), c("sample", "subtype"))
  expect_equal(sum(with(ggplot2::layer_data(plot), ymax - ymin)), 36)
  expect_plot(autoplot(combine_subtypes(list(a = alternating, b = alternating))), c("sample", "confidence"))
})
