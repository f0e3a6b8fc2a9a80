test_that("Table 1 has R's counts, in the stages' order", {
  found <- clinical_table(published, acc$clinical, "stage", long = TRUE)
  overall <- found[found$variable == "stage" & found$group == "overall" & found$level != "missing", ]
  stages <- acc$clinical$stage[acc$clinical$sample %in% names(published)]
  expect_equal(setNames(overall$n, overall$level), c(table(stages)))
})
