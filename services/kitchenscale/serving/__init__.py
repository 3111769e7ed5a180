"""The gRPC services, and the calls between them."""
