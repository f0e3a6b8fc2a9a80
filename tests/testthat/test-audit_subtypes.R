test_that("subtypes that are batches raise the alarm", {
  clinical <- data.frame(sample = names(alternating), batch = alternating, sex = rep(c("F", "M"), each = 12))
  audit <- audit_subtypes(alternating, clinical = clinical)
  expect_equal(setNames(audit$alarm, audit$check), c(batch = TRUE, sex = FALSE))
})
