"""Everything that is kept: the database, its backups, and the files that people bring."""
