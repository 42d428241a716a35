"""The steps that `Game` takes after every use case, the last of which saves it."""
