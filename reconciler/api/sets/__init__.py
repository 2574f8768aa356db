"""The FunctionSet, and what it records on its Functions."""
