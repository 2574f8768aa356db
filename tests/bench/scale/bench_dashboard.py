"""The dashboard's list of many Functions, against `gitfn get -A`."""

import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from tests.bench.scale.fleet import MANY, WORKERS
from tests.cli.harness import GITFN
from tests.controller.app import App
from tests.kube import FUNCTION
from tests.servers.control_plane import ControlPlane
from tests.servers.controller import Controller
from tests.servers.node import CONTROLLERS, Node
from tests.ui.browser import launch
from tests.ui.served import dashboard

ROUNDS = 3
IDLE_SECONDS = 30


def add_functions(plane, folder, git_server):
    """Copies of one that a controller has rolled three times, each with that one's status."""
    kube, namespace = plane.kube, plane.kube.new_namespace()
    plane.start_controllers(*CONTROLLERS)
    with Controller(plane, folder, leader_election=False), Node(kube, namespace):
        app = App(kube, namespace, "model", git_server.create("shop"), interval="1s").deploy("one")
        app.roll("two")
        app.roll("three")
    model = app.get()

    def copy(number):
        name = f"function-{number}"
        kube.create(model | {"metadata": {"name": name}}, namespace)
        kube.patch(*FUNCTION, name, namespace, {"status": model["status"]}, subresource="status")

    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(copy, range(MANY - 1)))


def seconds_of_get(kubeconfig):
    began = time.perf_counter()
    table = subprocess.check_output([GITFN, "get", "-A", "--kubeconfig", kubeconfig])
    assert table.count(b"\n") == MANY + 1
    return time.perf_counter() - began


def seconds_until_usable(page, ui):
    """Until it has them all, and a search has found one."""
    began = time.perf_counter()
    page.goto(ui.address)
    page.get_by_text(f"{MANY:,} Functions in").wait_for()
    page.get_by_label("Search").fill("model")
    page.get_by_role("link", name="model").wait_for()
    return time.perf_counter() - began


def test_the_list(report, tmp_path, git_server):
    with ControlPlane(tmp_path / "plane") as plane, sync_playwright() as playwright:
        add_functions(plane, tmp_path, git_server)
        browser, kubeconfig = launch(playwright), plane.kubeconfig_for_user("viewer")
        gets, pages, launches = [], [], []
        for number in range(ROUNDS):
            gets.append(seconds_of_get(plane.kubeconfig))
            with browser.new_page() as page:
                began = time.perf_counter()
                with dashboard(kubeconfig) as ui:
                    pages.append(seconds_until_usable(page, ui))
                    launches.append(time.perf_counter() - began)
                    if number == ROUNDS - 1:
                        reads = reads_at_rest(plane, page)

    get = statistics.median(gets)
    name = f"seconds to a usable list of {MANY:,}, against get -A"
    report.ratio(f"{name}, from opening the page", statistics.median(pages), get, at_most=2)
    report.ratio(f"{name}, from typing gitfn ui", statistics.median(launches), get, at_most=2)
    report.figure(f"gets and lists of an open page in {IDLE_SECONDS} s", reads, "", at_most=0)


def reads_at_rest(plane, page):
    """On a Function's page, which follows the list too. No pod here can be sampled."""
    page.get_by_role("link", name="model").click()
    page.get_by_role("region", name="Pods").wait_for()
    page.wait_for_timeout(1000)
    before = len(plane.requests("viewer"))
    page.wait_for_timeout(IDLE_SECONDS * 1000)
    requests = plane.requests("viewer")[before:]
    return sum(it.verb != "watch" and it.resource != "pods/portforward" for it in requests)
