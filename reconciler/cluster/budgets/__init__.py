"""A PodDisruptionBudget for each Function with several replicas."""
