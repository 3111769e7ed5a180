"""The commands that learn from recipes. They join `kitchenscale` by entry points, and import torch only when run."""
