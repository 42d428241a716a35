"""Views: read-only functions that collect the data for a card, filtered for one viewer."""
