"""Stops idle Functions, and starts them again for a call."""
