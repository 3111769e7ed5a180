"""The word-piece layout: one BERT trunk that reads a whole recipe, with three heads."""
