# Writes the stored answers of GSVA, limma and R's glm() for tests/python/test_pathways.py and test_features.py.
# Run from the repository's root.
folder <- "tests/python/reference"
values <- as.matrix(read.csv(file.path(folder, "omic_a.csv"), row.names = 1))
patients <- read.csv(file.path(folder, "patients.csv"), row.names = 1)[colnames(values), ]
store <- function(table, name) write.csv(signif(table, 8), file.path(folder, name))

sets <- list(first = rownames(values)[1:8], spread = rownames(values)[seq(2, 30, 3)])
store(t(GSVA::gsva(values, sets, method = "ssgsea", verbose = FALSE)), "ssgsea.csv")

member <- as.numeric(patients$planted == patients$planted[1])
fit <- limma::lmFit(values, cbind(1, patients$age, member))
t_statistic <- fit$coefficients[, 3] / fit$stdev.unscaled[, 3] / fit$sigma
logistic <- t(apply(values > 0, 1, function(call) {
  model <- glm(call ~ patients$age + member, family = binomial)
  c(log_odds = coef(model)[["member"]], logistic_p = anova(model, test = "LRT")["member", "Pr(>Chi)"])
}))
store(
  cbind(difference = fit$coefficients[, 3], linear_p = 2 * pt(-abs(t_statistic), fit$df.residual), logistic),
  "adjusted_markers.csv"
)
