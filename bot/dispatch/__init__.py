"""From an interaction to its reply: admission, deferral, routing, errors, and keeping live cards true."""
