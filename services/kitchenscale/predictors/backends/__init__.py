"""Runs an ONNX module on a CPU or a GPU."""
