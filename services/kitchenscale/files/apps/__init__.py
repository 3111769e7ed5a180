"""The JSON that recipe apps export. Each module recognises its app's recipe, and converts it to the usual fields."""
