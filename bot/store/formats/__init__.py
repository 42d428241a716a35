"""The files that people download, edit and upload: exports and house rules."""
