"""What the commands and the dashboard show of a Function or a set."""
