"""The inputs of a set's decisions, made by hand."""

from gitsync.content.census import MarkedFolder
from reconciler.api.sets.spec import parse_function_set
from reconciler.engine.sets.folder_claims import claim_of
from reconciler.engine.sets.member_specs import member_function
from reconciler.engine.sets.plan import CommitClaims, plan_of
from reconciler.engine.sets.policy import SetPolicy
from tests.sets.shop import function_set


def charter(**spec):
    auth = {"auth": {"type": "basic", "secretName": "git-login"}}
    body = function_set("https://git.example.com/shop", git_fields=auth, **spec)
    body["metadata"]["uid"] = "uid"
    return SetPolicy.of(parse_function_set(body), lambda secret: secret == "webhook")


def claim(path, text, terms=None, files="files"):
    content = text.encode() if isinstance(text, str) else text
    return claim_of(MarkedFolder(path, "function.yaml", content, files), terms or charter())


SHOP = charter()


def stored(membership, terms=SHOP, live=None):
    function = member_function(terms, membership, live)
    function["metadata"]["generation"] = 1
    return function


def plan(folders, found, terms=SHOP, commit="new", files="files", **options):
    claims = [claim(path, text, terms, files) for path, text in folders.items()]
    asked = CommitClaims(claims=claims, commit=commit, is_empty=not claims, **options)
    return plan_of(terms, asked, found)
