"""Array files and tables of pixels as a source: their formats, layouts and labels."""
