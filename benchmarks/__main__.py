"""Run the benchmarks: all of them, or those that are named: `make benchmark PARTS="fit identify"`.

Those with OpenCV as a peer need its contributed modules, which that command provides.
"""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import DATA, show

MODULES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef run(" in path.read_text(encoding="utf-8")
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(MODULES):
        sys.exit(f"No benchmark is named {unknown.pop()}. Choose from: {', '.join(MODULES)}.")
    if not DATA.is_dir():
        sys.exit("The public face sets are absent. EIGENDASH_TEST_DATA names their folder.")
    for name in sys.argv[1:] or MODULES:
        print(f"\n### {name}\n")
        show(import_module(f"benchmarks.{name}").run())
