test_that("setting the levels names the model", {
  for (names in list(c("C", "A", "B"), c("A", "B", "A"), c("2", "1", "3"))) {
    expected <- name_subtypes(numbered, names)
    by_column <- by_fit <- numbered
    levels(by_column$subtype) <- names
    levels(by_fit) <- names
    for (found in list(by_column, by_fit)) {
      expect_equal(found, expected, ignore_attr = "omicsub")
      expect_equal(fit_details(found)$record, fit_details(expected)$record)
    }
    expect_equal(predict(by_column, discovery)$subtype, by_column$subtype)
  }
  levels(by_fit) <- list(late = c("1", "3"), early = "2")
  expect_equal(as.character(by_fit$subtype), c("early", "late", "late")[numbered$subtype])
})

test_that("reordering the factor, or changing it by other means, reaches the model too", {
  changed <- named
  changed$subtype <- relevel(changed$subtype, "Immune")
  expect_equal(predict(changed, discovery)$subtype, changed$subtype)
  changed[["subtype"]] <- factor(changed$subtype, labels = c("x", "y", "y"))
  expect_equal(predict(changed, discovery)$subtype, changed$subtype)
  expect_match(methods_text(changed), "merged")
  expect_equal(attr(tidy(changed), "colours"), c(x = "#E69F00", y = "#FF0000"))
})

test_that("dropping levels or moving patients leaves the model alone", {
  some <- named[named$subtype != "Basal", ]
  some$subtype <- droplevels(some$subtype)
  some$subtype[1:5] <- "Immune"
  expect_identical(fit_details(some)$model, fit_details(named)$model)
  expect_equal(levels(some$subtype), c("Luminal", "Immune"))
})

test_that("a loaded model is named by position, unless that is not certain", {
  model <- load_model(save_model(numbered, withr::local_tempfile()))
  expect_error(levels(model$subtype) <- c("A", "A", "B"), "name_subtypes")
  levels(model$subtype) <- c("C", "B", "A")
  expect_equal(as.character(predict(model, discovery)$subtype), c("C", "B", "A")[numbered$subtype])
})

test_that("the methods disclose a merge by any route, and labels that were edited", {
  by_text <- by_value <- edited <- numbered
  by_text$subtype <- ifelse(numbered$subtype == 1, "one", "rest")
  by_value$subtype[by_value$subtype == 3] <- 2
  for (merged in list(by_text, by_value)) {
    expect_match(methods_text(merged), "merged")
    expect_equal(as.character(predict(merged, discovery)$subtype), as.character(merged$subtype))
  }
  edited$subtype[which(edited$subtype == 1)[1:2]] <- 2
  expect_match(methods_text(edited), "edited by hand: 2 changed")
  expect_equal(predict(edited, discovery)$subtype, numbered$subtype)
  expect_no_match(methods_text(numbered[1:9, ]), "edited|merged")
})
