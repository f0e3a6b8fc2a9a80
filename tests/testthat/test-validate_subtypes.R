test_that("planted subtypes are reproduced, and not once the genes are shuffled", {
  found <- validate_subtypes(named, discovery, arrivals, permutations = 200)
  expect_equal(found$subtype, factor(levels(named), levels(named)))
  expect_equal(found$n_new, as.vector(table(predict(named, arrivals)$subtype)))
  expect_true(all(found$reproduced))
  expect_true(all(is.na(found$reason)))
  shuffled <- list(omic1 = withr::with_seed(1, t(apply(arrivals$omic1, 1, function(gene) sample(unname(gene))))))
  colnames(shuffled$omic1) <- colnames(arrivals$omic1)
  expect_false(any(quietly(validate_subtypes(named, discovery, shuffled, permutations = 200))$reproduced))
})

test_that("a loaded model and Surv columns give the same", {
  skip_if_not_installed("survival")
  plain <- simulated$clinical
  surv <- with(plain, data.frame(sample, outcome = survival::Surv(time, event)))
  model <- load_model(save_model(numbered, withr::local_tempfile()))
  expected <- validate_subtypes(numbered, discovery, arrivals, plain, plain, permutations = 200)
  found <- validate_subtypes(model, discovery, arrivals, plain, surv, permutations = 200)
  expect_equal(found[c("n", "hazard_ratio", "hazard_ratio_new")], expected[c("n", "hazard_ratio", "hazard_ratio_new")])
})
