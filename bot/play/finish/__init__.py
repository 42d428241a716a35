"""The steps that `Game` runs after every use case. The last step saves the action."""
