"""Methods, galleries, calibration and evaluation."""
