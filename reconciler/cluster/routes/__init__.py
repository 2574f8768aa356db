"""An Ingress or an HTTPRoute for each route."""
