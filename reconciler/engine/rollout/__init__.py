"""Which revision should serve, and whether it works. Every function here is pure."""
