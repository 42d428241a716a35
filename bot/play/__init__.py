"""Use cases. Each checks permission, loads, applies the engine and saves, in one transaction. Text is plain."""
