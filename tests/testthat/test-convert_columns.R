groups <- rep(c("a", "b"), 4)
days <- c(100, 200, 300, 350, 360, 364, 700, 800)
with_columns <- function(...) list2DF(utils::modifyList(list(time = days, event = c(rep(1, 7), 0)), list(...)))
one_year <- function(clinical, ...) survival_summary(groups, clinical, years = 1, ...)$survival_1y

test_that("a length of time keeps its own unit, whatever its column is called", {
  weeks <- with_columns(time = NULL, OS_weeks = as.difftime(days / 7, units = "weeks"))
  expect_equal(one_year(weeks), c(0.25, 0.25))
  expect_equal(one_year(with_columns(time = as.difftime(days * 24, units = "hours"))), c(0.25, 0.25))
  skip_if_not_installed("lubridate")
  start <- as.Date("2020-01-01")
  period <- lubridate::as.period(lubridate::ddays(days))
  for (time in list(lubridate::ddays(days), lubridate::days(days), period, lubridate::interval(start, start + days))) {
    expect_equal(survival_curves(groups, with_columns(time = time))$time, days[order(groups)])
  }
})

test_that("a date is refused as a time, by name", {
  dates <- as.Date("2020-01-01") + days
  for (time in list(dates, as.POSIXct(dates), as.POSIXlt(dates))) {
    expect_error(one_year(with_columns(time = time)), "'time' holds dates")
  }
})

test_that("labelled values count by their labels", {
  expect_equal(one_year(with_columns(event = labelled(c(rep(1, 7), 2), c(Dead = 1, Alive = 2)))), c(0.25, 0.25))
  expect_equal(one_year(with_columns(event = labelled(rep(1, 8), c(Dead = 1, Alive = 2)))), c(0.25, 0.25))
  site <- labelled(c(1, 2, 1, 2, 1, 3, 3, 2), c(lung = 1, liver = 2, bone = 3))
  expect_match(clinical_association(groups, with_columns(site = site))$test, "chi-square|Fisher")
  subtypes <- labelled(rep(c(2, 1), 4), c(Luminal = 1, Basal = 2))
  expect_equal(levels(survival_curves(subtypes, with_columns())$subtype), c("Luminal", "Basal"))
})

test_that("codes for missing values are missing, or are refused", {
  coded <- replace(days, 1, 9999)
  declared <- list(labelled(coded, na_values = 9999), labelled(coded, na_range = c(9000, Inf)))
  for (time in c(declared, list(labelled(coded, c(Unknown = 9999))))) {
    expect_warning(expect_equal(one_year(with_columns(time = time)), c(1 / 3, 0.25)), "Left out 1")
  }
  expect_error(one_year(with_columns(time = labelled(coded, c(Emigrated = 9999)))), "'time' .* 'Emigrated'")
})

test_that("integer64 is read without bit64", {
  expect_equal(one_year(with_columns(time = integer64(days))), c(0.25, 0.25))
  change <- c(-3, 5e9, NA, 7, -1, 2, 0, 9)
  expect_equal(
    clinical_association(groups, with_columns(change = integer64(change))),
    clinical_association(groups, with_columns(change = change))
  )
})

test_that("an ordered factor keeps its order, and a scaled column is a number", {
  grade <- ordered(ifelse(patients$age > 50, "high", "low"), c("low", "high"))
  clinical <- cbind(patients, grade = grade)
  clinical$scaled <- scale(patients$age)
  terms <- hazard_ratios(fit, clinical, c("grade", "scaled"))$term
  expect_match(terms[3], "^grade\\W+high")
  expect_equal(terms[4], "scaled")
})

test_that("batches keep their meaning in any class", {
  steps <- function(batch) subtype_nemo(planted(), 2, batch = `names<-`(batch, paste0("P", 1:24)))$confidence
  run <- rep(1:2, each = 12)
  for (batch in list(as.Date("2020-01-01") + run, integer64(run), labelled(run, c(x = 1, y = 2)), ordered(run))) {
    expect_equal(steps(batch), steps(run))
  }
})
