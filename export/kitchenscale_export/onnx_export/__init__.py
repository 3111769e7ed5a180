"""Turns a trained network into a bundle of three ONNX modules."""
