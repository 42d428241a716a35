"""The rules as TOML."""
