"""The kinds that gitfn's CRDs add."""

from reconciler.api.function.spec import API_VERSION
from reconciler.kube.kinds import Kind

ENVIRONMENT = Kind("gitfn.dev/v1alpha1", "Environment", "environments")
FUNCTION = Kind(API_VERSION, "Function", "functions")
FUNCTION_SET = Kind("gitfn.dev/v1alpha1", "FunctionSet", "functionsets")
