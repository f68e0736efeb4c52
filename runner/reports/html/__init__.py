"""Reports as one HTML file, with no script and no request."""
