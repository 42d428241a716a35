"""The bot's forms (Discord modals). Each is one function that declares the fields and returns a use case."""
