"""What training needs for any layout: the loop, batches, checkpoints and several processes."""
