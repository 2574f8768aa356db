"""How a Function is set up, in labelled lines, for `describe` and the dashboard."""

from collections.abc import Iterator

from auth import redact_url
from reconciler.api.model import Json
from reconciler.api.runtimes import BUILT_IN, LANGUAGES
from reconciler.client.site import Site
from reconciler.client.stored_function import StoredFunction, titled
from reconciler.projects.install_notes import installed_from


def configuration_of(site: Site, function: StoredFunction) -> list[tuple[str, str]]:
    return [(label, value) for label, value in _fields(site, function) if value]


def _fields(site: Site, function: StoredFunction) -> Iterator[tuple[str, str | None]]:
    spec, git, status = function.spec, function.git, function.status
    yield "Name", function.name
    yield "Namespace", function.metadata["namespace"]
    yield "Address", site.address_of(function)
    yield "URL", status.url
    yield "Runtime", spec.get("runtime")
    yield "Handler", spec.get("handler")
    yield "Signature", spec.get("signature")
    if git:
        yield "Repository", redact_url(git["url"])
        yield "Folder", git.get("baseDir", "/")
        yield "Includes", ", ".join(git.get("include", []))
        pace = "" if function.set_name else f", every {git.get('interval', '1m')}"
        yield "Follows", function.follows + pace
        if auth := git.get("auth"):
            yield "Signs in with", f"Secret {auth['secretName']} ({auth['type']})"
    else:
        yield "Source", spec.get("source", {}).get("image", "inline")
    yield "Serving", titled(function.serving) if function.serving else function.commit or "nothing"
    if function.serving:
        # An Environment's language is not known here.
        runtime = BUILT_IN.get(spec.get("runtime", ""))
        languages = [runtime.language] if runtime else list(LANGUAGES)
        files = (installed_from(function.serving, language) for language in languages)
        yield "Installed from", " or ".join(filter(None, files))
    yield "Signed by", function.serving.signer if function.serving else None
    if function.latest_commit not in (None, function.commit):
        yield "Latest commit", str(function.latest_commit)[:7]
    yield "Suspended", "yes" if spec.get("suspend") else None
    yield "Replicas", str(spec.get("replicas", 1))
    yield "Rollout", "; ".join(_policy(spec.get("rollout", {})))
    yield "Profile", status.function_resource_profile
    yield "Variables", ", ".join(variable["name"] for variable in spec.get("env", []))
    mounts = spec.get("secretMounts", [])
    yield "Secrets", ", ".join(f"{each['secretName']} at {each['mountPath']}" for each in mounts)
    mounts = spec.get("volumeMounts", [])
    yield "Volumes", ", ".join(f"{each['name']} at {each['mountPath']}" for each in mounts)
    if not function.is_observed:
        yield "Note", "the controller has not answered for the current spec yet"


def _policy(rollout: Json) -> Iterator[str]:
    if tests := rollout.get("smokeTests"):
        yield f"smoke tests of {', '.join(test.get('path', '/') for test in tests)}"
    if "probation" in rollout:
        yield f"{rollout['probation']} of probation"
    if (percent := rollout.get("maxErrorPercent")) == 100:
        yield "not rolled back for failed calls"
    elif percent is not None:
        yield f"rolled back if over {percent}% of calls fail"
    if rollout.get("restartOnChange"):
        yield "restarts when a Secret or ConfigMap changes"
