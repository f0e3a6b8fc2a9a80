skip_if_not_installed("survival")

test_that("hazard ratios and the added concordance are coxph's, with ties", {
  patients$time <- ceiling(patients$time / 200)
  full <- survival::coxph(survival::Surv(time, event) ~ subtype + age + stage, patients)
  without <- survival::coxph(survival::Surv(time, event) ~ age + stage, patients)
  expect_warning(ratios <- hazard_ratios(fit, patients, c("age", "stage")), "2 patients with no value for 'stage'")
  intervals <- as.matrix(ratios[c("hazard_ratio", "lower", "upper")])
  expect_equal(intervals, summary(full)$conf.int[, -2], tolerance = 1e-5, ignore_attr = TRUE)
  expect_equal(ratios$concordance_added[1], full$concordance[["concordance"]] - without$concordance[["concordance"]])
  expect_equal(ratios$p_subtype[1], anova(without, full)[2, 4], tolerance = 1e-5)
  expect_length(attr(ratios, "left_out"), 2)
})
