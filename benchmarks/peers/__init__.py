"""General model servers, each given our quantity module. They run in an environment of their own."""
