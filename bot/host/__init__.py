"""What the person who hosts the bot does at a terminal."""
