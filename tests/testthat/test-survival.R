skip_if_not_installed("survival")
outcome <- survival::Surv(patients$time, patients$event)

test_that("the log-rank test is survdiff's, whatever holds the survival", {
  result <- survival_test(fit, acc$clinical, max_permutations = 2000)
  expect_equal(result$statistic, survival::survdiff(outcome ~ patients$subtype)$chisq, tolerance = 1e-5)
  labels <- setNames(letters[patients$subtype], patients$sample)
  named <- outcome
  rownames(named) <- patients$sample
  expect_equal(survival_test(labels, named, max_permutations = 2000), result)
  with_column <- data.frame(sample = patients$sample, os = outcome)
  expect_equal(survival_test(labels, with_column, max_permutations = 2000), result)
  expect_equal(nrow(pairwise_survival(fit, acc$clinical, max_permutations = 200)), 3)
})

test_that("curves, medians and x-year survival are survfit's", {
  expected <- survival::survfit(outcome ~ patients$subtype)
  curves <- survival_curves(fit, acc$clinical)
  columns <- c(time = "time", n_risk = "n.risk", survival = "surv", lower = "lower", upper = "upper")
  for (name in names(columns)) expect_equal(curves[[name]], expected[[columns[[name]]]])
  ours <- survival_summary(fit, acc$clinical, years = 3)
  medians <- summary(expected)$table[, c("median", "0.95LCL", "0.95UCL")]
  expect_equal(as.matrix(ours[c("median", "median_lower", "median_upper")]), medians, ignore_attr = TRUE)
  expect_equal(ours$survival_3y, summary(expected, times = 3 * 365.25)$surv)
})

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

test_that("the interaction with treatment is coxph's", {
  patients$older <- patients$age > 50
  models <- lapply(c(outcome ~ subtype + older, outcome ~ subtype * older), function(formula) {
    suppressWarnings(survival::coxph(formula, patients))
  })
  response <- treatment_response(fit, patients, "older")
  expect_equal(response$p_interaction[1], anova(models[[1]], models[[2]])[2, 4], tolerance = 1e-4)
})
