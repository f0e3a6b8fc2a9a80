#' @rdname smmsn
#' @export
subtype_wgme <- function(omics, k = NULL, seed = 0, preset = "default", device = "auto", assays = NULL, kinds = NULL,
                         batch = NULL, restarts = NULL, whole_encoder = "mixer", adjust = NULL, keep_sex = FALSE) {
  settings <- list(
    seed = seed, preset = preset, device = device, restarts = restarts, whole_encoder = whole_encoder,
    keep_sex = keep_sex
  )
  fit_method("wgme", omics, k, assays, kinds, batch, adjust, settings)
}
