"""Storage: the SQLite database, its backups, and the import and export formats."""
