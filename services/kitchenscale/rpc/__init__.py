"""The gRPC servers and stubs, and the mapping to and from protobuf."""
