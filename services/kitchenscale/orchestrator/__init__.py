"""Reads recipes, chains the predictors and writes the answers. It knows neither gRPC nor protobuf."""
