import os
import shutil
import subprocess
from collections import Counter
from types import SimpleNamespace

import nardy
import pytest
from browsing import Page
from helpers import NETWORK_V1, needs, running
from hypothesis import settings
from nardy.cli import main
from nardy.rollouts import runner

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def find_program(name):
    """CI sets NARDY_REQUIRE_PEERS, so that a missing program cannot pass as a skip."""
    program = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if program is None:
        (pytest.fail if os.environ.get("NARDY_REQUIRE_PEERS") else pytest.skip)(f"{name} is not installed")
    return program


@pytest.fixture(scope="session")
def engine():
    return nardy.Engine(threads=2)


@pytest.fixture(scope="session")
def fast():
    return nardy.Engine(threads=2, network="fast")


@pytest.fixture(scope="session")
def sample_engine():
    """Its answers stay the same when the shipped network is replaced."""
    return nardy.Engine(threads=2, network=NETWORK_V1)


@pytest.fixture
def host_form(monkeypatch, tmp_path_factory):
    """The device cuda runs on the CPU, and its self-checks are kept out of the user's cache."""
    needs("torch").set_num_threads(1)
    monkeypatch.setenv("NARDY_CUDA", "host")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(params=["host", pytest.param("gpu", marks=pytest.mark.gpu)])
def form(request, monkeypatch):
    """Each form that the device cuda has on this machine."""
    if request.param == "host":
        request.getfixturevalue("host_form")
    elif needs("torch").cuda.is_available():
        monkeypatch.delenv("NARDY_CUDA", raising=False)
    else:
        pytest.skip("there is no GPU")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process, and returns its status, output and errors."""
    monkeypatch.setenv("LC_ALL", "C")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return (ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def trials_played(monkeypatch):
    """Counts the trials that this process really plays, for each play by its notation, or for "" if there is none."""
    counts = Counter()
    local_ranges = runner.local_ranges

    def counting(job, *arguments):
        source = local_ranges(job, *arguments)

        def run(first, end, candidates):
            for size, sums in source.run(first, end, candidates):
                for candidate in candidates:
                    counts[str(job.plays[candidate]) if job.plays else ""] += size
                yield size, sums

        return SimpleNamespace(run=run)

    monkeypatch.setattr(runner, "local_ranges", counting)
    return counts


@pytest.fixture
def gnubg(tmp_path):
    """Runs Python inside the real GNU Backgammon, and returns what was printed."""
    program = find_program("gnubg")

    def run(script):
        path = tmp_path / "script.py"
        path.write_text(
            f"import gnubg, json\ndo = gnubg.command\ndo('set confirm new off')\n{script}", encoding="utf-8"
        )
        done = subprocess.run(
            [program, "-t", "-q", "-r", "-p", path], stdin=subprocess.DEVNULL, capture_output=True, timeout=300
        )
        assert done.returncode == 0
        return (done.stdout + done.stderr).decode(errors="replace")

    return run


@pytest.fixture(scope="session")
def browser():
    chromium, driver = find_program("chromium"), find_program("chromedriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for argument in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--window-size=1300,1100",
    ):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture(scope="session")
def address():
    """That of a real server."""
    pytest.importorskip("fastapi", reason="needs the extra `server`")
    with running("serve", "--port", 0) as server:
        yield server.stdout.readline().split()[-1]


@pytest.fixture
def page(browser, tmp_path):
    """An error in the page's script fails the test. A refusal is logged by the browser too, but is no such error."""
    yield Page(browser, tmp_path)
    browser.get("about:blank")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []
