"""The type, unit and quantity predictors: each a composer and a batcher in front of an ONNX module."""
