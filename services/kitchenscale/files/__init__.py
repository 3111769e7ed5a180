"""Files of recipes: a module reads each format, `formats` lists them, and `jobs` takes a file through the service."""
