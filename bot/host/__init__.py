"""Terminal commands for whoever hosts the bot: setup, run, demo and doctor."""
