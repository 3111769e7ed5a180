"""What training and serving must agree on: bundles, queries, bins and layouts."""
