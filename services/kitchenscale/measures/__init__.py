"""Units and their systems, numerals, and the converter that rounds an amount for a cook."""
