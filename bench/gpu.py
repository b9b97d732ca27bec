"""All that a GPU's first run should find out, in under ten minutes, and the most important part first.

Each line goes to report.txt in the folder as it comes. A part that fails or overruns costs no other part its turn.
With NARDY_CUDA=host and --scale 0.02, it is a rehearsal that needs no GPU.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Timer

# Each part also has any time that the earlier ones have not used.
SECONDS = {"check": 80, "tests": 150, "speed": 110, "agreement": 70, "fitting": 160}


def output_of(part: str, folder: Path, seconds: float, scale: float) -> Iterator[str]:
    """Raises CalledProcessError if the part fails, or has to be stopped."""
    script = Path(__file__).with_name("gpu_parts.py")
    command = [sys.executable, "-u", str(script), part, str(folder), str(seconds), str(scale)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        assert process.stdout
        limit = Timer(seconds, process.kill)
        limit.start()
        try:
            yield from process.stdout
        finally:
            limit.cancel()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the report, and for the networks that are fitted")
    parser.add_argument("--parts", nargs="+", choices=SECONDS, default=list(SECONDS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the work, but not the limits on time")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    def say(line: str) -> None:
        print(line, end="", flush=True)
        with (options.folder / "report.txt").open("a", encoding="utf-8") as report:
            report.write(line)

    began = deadline = time.monotonic()
    failed = []
    for part in options.parts:
        deadline += SECONDS[part]
        say(f"== {part}, after {time.monotonic() - began:.0f} s\n")
        try:
            for line in output_of(part, options.folder, deadline - time.monotonic(), options.scale):
                say(line)
        except subprocess.CalledProcessError as error:
            failed.append(part)
            say(f"{part} ran out of time\n" if time.monotonic() >= deadline else f"{error}\n")
    say(f"== done after {time.monotonic() - began:.0f} s; parts that failed: {', '.join(failed) or 'none'}\n")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
