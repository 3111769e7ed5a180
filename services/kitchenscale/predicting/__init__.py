"""One predictor: a composer and a batcher in front of an ONNX module."""
