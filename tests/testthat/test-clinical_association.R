test_that("the tests are R's own", {
  ties <- clinical_association(fit, acc$clinical, c("age", "sex"))
  expect_equal(ties$p_value[ties$variable == "age"], kruskal.test(age ~ subtype, patients)$p.value)
  expect_equal(ties$p_value[ties$variable == "sex"], chisq.test(patients$sex, patients$subtype)$p.value)
})
