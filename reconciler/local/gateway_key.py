"""How a replica knows that a request came through the gateway.

A web page can find a replica's own port too, so the server there answers no browser without this.
"""

from reconciler.control.owner_only import new_token

GATEWAY_KEY = new_token()
THROUGH_THE_GATEWAY = {"Gitfn-Gateway": GATEWAY_KEY}
