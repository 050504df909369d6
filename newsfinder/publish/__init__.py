"""Stories on their way out: JSON Lines, CSV, RSS and announcements."""
