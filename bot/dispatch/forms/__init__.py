"""Every form, each declared once with its fields and its use case."""
