"""What the client and the server must agree on."""

MESSAGE_BYTES = 4 * 1024 * 1024  # gRPC's default for a received message
DEFAULT_PORT = 50051
