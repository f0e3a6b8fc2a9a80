skip_if_not_installed("survival")

test_that("the log-rank test is survdiff's, whatever holds the survival", {
  result <- survival_test(fit, acc$clinical, max_permutations = 2000)
  expect_equal(result$statistic, survival::survdiff(outcome ~ patients$subtype)$chisq, tolerance = 1e-5)
  labels <- setNames(letters[patients$subtype], patients$sample)
  named <- outcome
  rownames(named) <- patients$sample
  expect_equal(survival_test(labels, named, max_permutations = 2000)$p_value, result$p_value)
  with_column <- data.frame(sample = patients$sample, os = outcome)
  expect_equal(survival_test(labels, with_column, max_permutations = 2000)$p_value, result$p_value)
})

test_that("every survival function takes an endpoint", {
  clinical <- with(patients, data.frame(
    sample, older = age > 50, OS_days = time, OS_status = event, PFS_days = rev(time), PFS_status = rev(event)
  ))
  for (verb in c(survival_test, pairwise_survival, survival_curves, survival_summary, hazard_ratios)) {
    expect_setequal(verb(fit, clinical, endpoint = "PFS")$time_column, "PFS_days")
  }
  expect_setequal(treatment_response(fit, clinical, "older", endpoint = "PFS")$endpoint, "PFS")
})

test_that("a horizon and strata give survdiff's statistic", {
  strata <- survival::strata
  limit <- 3 * 365.25
  censored <- survival::Surv(pmin(patients$time, limit), patients$event & patients$time <= limit)
  expected <- survival::survdiff(censored ~ subtype + strata(sex), patients)$chisq
  result <- survival_test(fit, acc$clinical, max_permutations = 200, horizon = 3, strata = "sex")
  expect_equal(result$statistic, expected, tolerance = 1e-5)
})
