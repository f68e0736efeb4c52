"""Show results. `views` build plain documents, and `render` turns those into each format."""
