"""What a fit did, as fields: the source of the model file's description, the evidence's defaults and the methods."""
