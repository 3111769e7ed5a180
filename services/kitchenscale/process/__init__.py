"""A service as a process: its signals, logs, metrics page, workers and children."""
