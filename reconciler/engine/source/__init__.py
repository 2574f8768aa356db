"""From a Function's source to its revisions."""
