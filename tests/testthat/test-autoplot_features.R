skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("the heatmap has every cell, and its legend has the stages in order", {
  clinical <- data.frame(sample = names(alternating), stage = c("II", "I", "IV"), age = c(NA, 51:73))
  omics <- list(a = planted(), b = planted())
  table <- heatmap_table(alternating, omics, clinical, top = 4, tracks = c("stage", "age"))
  plot <- expect_plot(autoplot(table), c("sample", "feature", "level"))
  expect_equal(nrow(unique(ggplot2::layer_data(plot)[c("PANEL", "x", "y")])), 2 * 4 * 24)
  expect_equal(
    ggplot2::get_guide_data(plot, "colour")$.label,
    c("A", "B", "stage: I", "stage: II", "stage: IV", "age: 51", "age: 73", "Missing")
  )
})

test_that("markers and pathway scores are drawn", {
  expect_plot(autoplot(subtype_markers(alternating, planted())), c("subtype", "feature", "effect_size"))
  expect_plot(autoplot(subtype_signatures(alternating, planted(), 3)), c("subtype", "feature", "rank"))
  expect_plot(autoplot(violin_table(alternating, planted(), top = 2)), c("sample", "feature", "value"))
  sets <- list(early = paste0("gene", 1:15), late = paste0("gene", 41:55))
  expect_plot(autoplot(pathway_scores(list(mrna = planted()), sets), alternating), c("sample", "feature", "z_score"))
})
