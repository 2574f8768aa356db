"""The inputs of a set's decisions, made by hand."""

from gitsync.content.scanner import MarkedFolder
from reconciler.api.sets.spec import parse_function_set
from reconciler.engine.sets.declarations import declaration_of
from reconciler.engine.sets.member_specs import member_function
from reconciler.engine.sets.plan import CommitDeclarations, plan_of
from reconciler.engine.sets.policy import SetPolicy
from tests.sets.shop import function_set


def set_policy(**spec):
    auth = {"auth": {"type": "basic", "secretName": "git-login"}}
    body = function_set("https://git.example.com/shop", git_fields=auth, **spec)
    body["metadata"]["uid"] = "uid"
    return SetPolicy.of(parse_function_set(body), lambda secret: secret == "webhook")


def declaration(path, text, policy=None, files="files"):
    content = text.encode() if isinstance(text, str) else text
    return declaration_of(
        MarkedFolder(path, "function.yaml", content, files), policy or set_policy()
    )


SHOP = set_policy()


def stored(membership, policy=SHOP, live=None):
    function = member_function(policy, membership, live)
    function["metadata"]["generation"] = 1
    return function


def plan(folders, found, policy=SHOP, commit="new", files="files", **options):
    declarations = [declaration(path, text, policy, files) for path, text in folders.items()]
    asked = CommitDeclarations(
        declarations=declarations, commit=commit, is_empty=not declarations, **options
    )
    return plan_of(policy, asked, found)
