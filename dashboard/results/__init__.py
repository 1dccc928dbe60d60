"""Results as rows of pictures, on the page and as a PNG."""
