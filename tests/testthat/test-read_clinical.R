test_that("names stay as typed", {
  clinical <- read_clinical(withr::local_tempfile(lines = c("id;time;event;arm", "007;1,5;1;a", "NA;2;0;NA")))
  expect_equal(clinical, data.frame(sample = c("007", "NA"), time = c(1.5, 2), event = c(1, 0), arm = c("a", NA)))
})
