"""The site that is a cluster."""
