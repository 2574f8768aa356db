from reconciler.engine.sets.declarations import declaration_of as claim_of

__all__ = ["claim_of"]
