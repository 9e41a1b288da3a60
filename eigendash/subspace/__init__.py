"""The mathematics, arrays in and out."""
