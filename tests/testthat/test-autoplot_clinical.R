skip_if_not_installed("ggplot2")
autoplot <- ggplot2::autoplot

test_that("an alarm is red", {
  clinical <- data.frame(sample = names(alternating), batch = alternating, sex = rep(c("F", "M"), each = 12))
  plot <- expect_plot(autoplot(audit_subtypes(alternating, clinical = clinical)), c("check", "effect", "alarm"))
  expect_equal(ggplot2::layer_data(plot)$fill, c(red, "grey60"))
  expect_plot(autoplot(clinical_association(alternating, clinical)), c("variable", "effect_size"))
})
