"""How many replicas a Function should have. Every function here is pure."""
