"""Everything that needs torch: corpus, model, training, evaluation and ONNX export."""
