test_that("the tests are R's own", {
  ties <- clinical_association(published, acc$clinical)
  subtype <- acc$clinical$published_subtype
  expected <- list(age = kruskal.test(acc$clinical$age, subtype), sex = chisq.test(acc$clinical$sex, subtype))
  for (name in names(expected)) expect_equal(ties$p_value[ties$variable == name], expected[[name]]$p.value)
})
