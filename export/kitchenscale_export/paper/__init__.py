"""The paper's method as written: three BERT modules, each trained alone on one ingredient a recipe."""
