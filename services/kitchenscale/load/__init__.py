"""Load generation, for `kitchenscale bench` and the benchmarks."""
