"""The stable track: the Deployment and the Service."""
