test_that("crossing hazards are found", {
  time <- c(qweibull(ppoints(60), 0.5), qweibull(ppoints(60), 3))
  clinical <- data.frame(sample = paste0("P", 1:120), time, event = 1)
  expect_lt(proportional_hazards(setNames(rep(1:2, each = 60), clinical$sample), clinical)$p_value, 1e-4)
})
