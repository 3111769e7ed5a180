"""The `kitchenscale` command. Heavy packages are imported inside the commands, so that it starts quickly."""
