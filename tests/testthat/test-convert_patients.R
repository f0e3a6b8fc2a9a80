skip_if_not_installed("survival")
groups <- rep(c("a", "b"), 20)
times <- withr::with_seed(1, round(rexp(40, ifelse(groups == "a", 1 / 2000, 1 / 300)) + 100))
rows <- data.frame(time = times, event = rep(c(1, 1, 1, 0, 1), 8))
expected <- exp(coef(survival::coxph(survival::Surv(time, event) ~ groups, rows)))[[1]]
expect_matched <- function(...) expect_equal(hazard_ratios(...)$hazard_ratio, expected, tolerance = 1e-4)
shuffled <- withr::with_seed(2, sample(40))

test_that("numbered patients are matched by their numbers, in any order", {
  for (ids in list(1:40, 0:39, shuffled, 1e5 * 1:40, 1e14 + 1:40, c(1e15, 1:39))) {
    file <- capture.output(write.csv(cbind(id = format(ids, scientific = FALSE, trim = TRUE), rows), row.names = FALSE))
    labels <- setNames(groups, ids)
    expect_matched(labels[shuffled], read.csv(text = file, row.names = 1))
    expect_matched(labels, read.csv(text = file, row.names = 1)[shuffled, ])
    expect_matched(data.frame(sample = ids, subtype = groups)[40:1, ], read.csv(text = file)[shuffled, ])
  }
})

test_that("integer64 ids keep every digit", {
  rows$patient_id <- integer64(rep(2^60, 40), plus = 1:40)
  expect_matched(setNames(groups, paste0("115292150460684", 6976 + 1:40))[shuffled], rows)
})

test_that("automatic row names match only where positions and names agree", {
  expect_matched(setNames(groups, rownames(rows)), rows)
  expect_matched(groups, rows)
  expect_matched(groups[shuffled], rows[shuffled, ])
  expect_error(hazard_ratios(setNames(groups, shuffled), rows), "automatic ones, which are positions")
  expect_error(hazard_ratios(setNames(groups, 0:39), rows), "automatic ones, which are positions")
  expect_error(hazard_ratios(groups, cbind(id = 1:40, rows)), class = "omicsub_input_error")
})

test_that("row numbers are not taken for ids that another column may hold", {
  for (clinical in list(cbind(study_no = shuffled, rows), cbind(study_no = shuffled, rows)[40:3, ])) {
    expect_error(hazard_ratios(setNames(groups, 1:40), clinical), "or by its column 'study_no'")
  }
  expect_matched(setNames(groups, paste0("P", 1:40)), cbind(who = paste0("P", 1:40), rows)[shuffled, ])
})

test_that("a fit on samples without names counts them from 1, and meets only positions", {
  found <- subtype_nemo(unname(planted()), 2)
  expect_equal(found$sample, as.character(1:24))
  statistic <- survival::survdiff(survival::Surv(time, event) ~ found$subtype, rows[1:24, ])$chisq
  expect_equal(survival_test(found[24:1, ], rows[1:24, ])$statistic, statistic, tolerance = 1e-5)
  expect_equal(augment(found, rows[1:24, ])$.subtype, found$subtype)
  expect_error(survival_test(found, cbind(sample = 24:1, rows[1:24, ])), class = "omicsub_input_error")
})

test_that("of several Surv columns, the one that is meant is used", {
  rows$pfs <- survival::Surv(rev(times), rows$event)
  rows$os <- survival::Surv(times, rows$event)
  both <- rows[c("pfs", "os")]
  expect_matched(groups, both)
  expect_equal(hazard_ratios(groups, both, endpoint = "PFS"), hazard_ratios(groups, both["pfs"]))
  expect_equal(hazard_ratios(groups, both, time = "pfs")$endpoint, "PFS")
  expect_matched(groups, rows[c("time", "event", "pfs")])
  names(both) <- c("first", "second")
  expect_error(hazard_ratios(groups, both), "several Surv columns, 'first', 'second'")
  expect_matched(groups, both, time = "second")
  rows$entry <- survival::Surv(times / 2, times, rows$event)
  expect_error(hazard_ratios(groups, rows), "Column 'entry' is a Surv of type 'counting'")
})

test_that("a Surv keeps the unit of a difftime", {
  in_weeks <- survival::Surv(as.difftime(times / 7, units = "weeks"), rows$event)
  expect_equal(survival_summary(groups, in_weeks)$survival_1y, survival_summary(groups, rows)$survival_1y)
})
