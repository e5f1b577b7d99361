"""Controls and figures that several features share."""
