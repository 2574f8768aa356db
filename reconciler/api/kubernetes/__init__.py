"""The Kubernetes types and rules that gitfn's own kinds are made of."""
