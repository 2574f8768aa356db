"""What is learned about one language's share of a project."""

from dataclasses import dataclass, field

from gitsync import Need, RepositoryView
from reconciler.projects.project_files import fault_in

PINS = "pins versions of its own"
"""What is lost by passing over a lock."""


@dataclass
class Survey:
    """Paths are from the root of the view that was read. `api.revision.Install` has the rest."""

    file: str | None = None
    installer: str | None = None
    has_work: bool = False
    inputs: set[str] = field(default_factory=set)
    """The files that shape the install, unless it `uses_source`. They also shape the stages that
    come before a build, unless those `needs_code`."""
    uses_source: bool = False
    needs_code: bool = False
    has_tools: bool = False
    """There is something to install for a build, were there one."""
    used: list[str] = field(default_factory=list)
    """Files and folders that are installed as packages."""
    listed: set[str] = field(default_factory=set)
    """The packages that requirements.txt names. "?" stands for those that have no name there."""
    needs: list[Need] = field(default_factory=list)
    evidence: list[Need] = field(default_factory=list)
    """Files that only show a fault. They join the source, since the source alone is judged."""
    members: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    linked: list[str] = field(default_factory=list)
    published: list[str] = field(default_factory=list)
    has_build: bool = False
    runs_scripts: bool = False
    wants: dict[str, str] = field(default_factory=dict)
    insists_on: dict[str, str] = field(default_factory=dict)
    """Those of `wants` that are more than a hint, each with the file that says so."""
    warnings: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Why an install would not give what the project asks for. Each refuses the commit."""
    build_faults: list[str] = field(default_factory=list)
    """Faults of an install that only `spec.build` would call for."""

    def reads(self, path: str, named_by: str, *, optional: bool = False) -> None:
        self.inputs.add(path)
        self.needs.append(Need(path, named_by, optional))

    def uses(self, path: str, named_by: str, *, optional: bool = False) -> None:
        self.used.append(path)
        self.needs.append(Need(path, named_by, optional))

    def refuses(self, fault: str | None) -> None:
        if fault and fault not in self.faults:
            self.faults.append(fault)

    def refuses_unreadable(self, view: RepositoryView, path: str) -> None:
        if fault := fault_in(view, path):
            self.refuses(fault)
            self.evidence.append(Need(path, path))

    def passes_over(self, path: str, remedy: str, *, loss: str | None = None) -> None:
        """`loss` is what the file has that the install lacks, and makes this a fault."""
        if loss:
            chosen = f"{self.file} is installed from" if self.file else "nothing is installed"
            self.refuses(f"{chosen}, but {path} {loss}; {remedy}")
        else:
            chosen = f"{self.file} is installed from, and " if self.file else ""
            self.warnings.append(f"{chosen}{path} is passed over; {remedy}")
