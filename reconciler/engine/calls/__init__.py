"""The replicas' counts of calls."""
