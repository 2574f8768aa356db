"""What a Function needs to come back from a backup."""
