skip_if_not_installed("survival")

test_that("the interaction with treatment is coxph's", {
  patients$older <- patients$age > 50
  models <- lapply(c(outcome ~ subtype + older, outcome ~ subtype * older), function(formula) {
    suppressWarnings(survival::coxph(formula, patients))
  })
  response <- treatment_response(fit, patients, "older")
  expect_equal(response$p_interaction[1], anova(models[[1]], models[[2]])[2, 4], tolerance = 1e-4)
})
