"""The WebAssembly module in Node compared with the native engine, and its download size. Run `make wasm` first."""

import gzip
import json
import statistics
import subprocess
import time
from pathlib import Path

import nardy
from workloads import self_play_turns

ROOT = Path(__file__).resolve().parent.parent
MODULE = ROOT / "build" / "wasm" / "nardy"
ROUNDS = 5

# The first pass lets Node compile the hot code. It prints the seconds of the second.
SCRIPT = f"""
import {{ readFileSync }} from "node:fs";
import {{ createEngine }} from "{(MODULE / "nardy.js").as_uri()}";
const [network, ids] = JSON.parse(readFileSync(0, "utf8"));
const engine = await createEngine({{ network: readFileSync(network) }});
const timed = () => {{
  const began = performance.now();
  for (const id of ids) engine.hint(id, {{ plies: 2, top: 5 }});
  return (performance.now() - began) / 1000;
}};
timed();
console.log(timed());
"""


def in_node(network: str, ids: list[str]) -> float:
    given = json.dumps([str(ROOT / "data" / f"{network}.nardy"), ids])
    return float(subprocess.check_output(["node", "--input-type=module", "--eval", SCRIPT], input=given, text=True))


def natively(network: str, ids: list[str]) -> float:
    engine, began = nardy.Engine(1, network=network), time.perf_counter()
    for xgid in ids:
        engine.hint(xgid, 2, top=5)
    return time.perf_counter() - began


def main() -> None:
    ids = [nardy.Situation(*turn).xgid for turn in self_play_turns(300)]
    for network in ("fast", "strong"):
        rounds = [(in_node(network, ids), natively(network, ids)) for _ in range(ROUNDS)]
        ratio = statistics.median(wasm / native for wasm, native in rounds)
        each = 1000 * statistics.median(wasm for wasm, _ in rounds) / len(ids)
        print(f"{network}: a 2-ply hint takes {each:.1f} ms, {ratio:.2f} times as long as the native one")
    files = [*MODULE.glob("*.js"), *MODULE.glob("*.wasm")]
    for name, paths in (("the module, with fast", files), ("strong.nardy", [ROOT / "data" / "strong.nardy"])):
        print(f"{name}: {sum(len(gzip.compress(path.read_bytes())) for path in paths) / 1e6:.2f} MB with gzip")


if __name__ == "__main__":
    main()
