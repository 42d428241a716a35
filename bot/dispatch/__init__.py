"""Takes each interaction to its reply (rate limits, deferral, routing, errors), and keeps live cards up to date."""
