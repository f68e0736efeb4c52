"""Turn a document into a terminal's text, Markdown or HTML, and data into JSON or CSV."""
