skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("pathways are drawn under readable names", {
  sets <- list(HALLMARK_LATE_GENES = paste0("gene", 41:55), early_genes = paste0("gene", 1:15))
  omics <- list(mrna = planted())
  plot <- expect_plot(autoplot(pathway_gsea(alternating, omics, sets)), c("subtype", "pathway", "es"))
  expect_equal(ggplot2::get_guide_data(plot, "y")$.label, c("LATE GENES", "early_genes"), ignore_attr = TRUE)
  expect_plot(autoplot(pathway_enrichment(alternating, omics, sets)), c("subtype", "direction", "pathway", "overlap"))
})
