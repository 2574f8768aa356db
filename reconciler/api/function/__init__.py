"""The Function: its spec, its status and the requests that it takes."""
