"""A project of each family, on real pods: installed, and then taken from the store."""

from reconciler.projects.layer_key import REGISTRY_SECRET
from tests.e2e.functions import git_source, secret, wait_for
from tests.installs.projects import PROJECTS, Developer, nodejs, package, pyproject, python
from tests.local.harness import RUNTIMES
from tests.servers.git_http import GitHttpServer
from tests.servers.package_index import TOKEN

FAMILIES = [
    "uv workspace",
    "poetry",
    "npm workspace",
    "pnpm workspace, with a sibling to build",
    "yarn 4, built",
]


def test_each_family_serves_what_it_locked(
    deploy, git_server, package_index, kube, namespace, tmp_path
):
    developer = Developer(package_index, tmp_path)
    kube.create(secret(REGISTRY_SECRET, package_index.settings), namespace)
    answers = {}
    for number, name in enumerate(FAMILIES):
        project, repository = PROJECTS[name], git_server.create(f"family-{number}")
        repository.commit(developer.files_of(name))
        source, runtime = git_source(repository.url, baseDir="fn"), RUNTIMES[project.language]
        function = deploy(source, name=f"family-{number}", runtime=runtime, handler=project.handler)
        answers[function] = project.answer
    for function, answer in answers.items():
        function.wait_for_answer(answer)

    package_index.is_down = True
    for function in answers:
        function.scale(2)
    for function, answer in answers.items():
        wait_for(lambda function=function, answer=answer: function.pod_answers() == [answer] * 2)


def test_a_private_git_dependency_installs_under_any_user(
    deploy, repository, git_server, package_index, kube, namespace, tmp_path
):
    Developer(package_index, tmp_path)
    with GitHttpServer(tmp_path / "git", git_server.host) as private:
        private.accounts = {"ci": TOKEN}
        library = private.create("money")
        library.commit(
            {
                "pyproject.toml": pyproject("money", is_package=True),
                "money.py": "version = 'ours'",
                "package.json": package("money"),
                "index.js": "exports.version = 'ours'",
            }
        )
        repository.commit(
            {
                "requirements.txt": f"money @ git+{library.url}@main",
                "handler.py": python("money"),
                "package.json": package("fn", {"money": f"git+{library.url}#main"}),
                "handler.js": nodejs("money"),
            }
        )
        login = {".netrc": f"machine {private.host} login ci password {TOKEN}\n"}
        kube.create(secret(REGISTRY_SECRET, package_index.settings | login), namespace)
        user = {"runAsUser": 1000670000, "runAsGroup": 0}
        functions = [
            deploy(git_source(repository.url), name=each, runtime=each, podSecurityContext=user)
            for each in RUNTIMES.values()
        ]

        for function in functions:
            function.wait_for_answer("ours")
