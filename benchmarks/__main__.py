"""`make bench` runs them all, and `make bench ARGS=sliders` runs one. See docs/speed.md."""

import sys
from importlib import import_module

from benchmarks.report import MISSED

PARTS = [
    *("training", "peers", "traces", "planning", "scaling", "waits"),
    *("backgammon", "trace_decay", "strength", "networks"),
    *("run_all", "memory", "live_coding", "sliders", "clicks"),
    *("marking", "site_export", "hub"),
]

for name in sys.argv[1:] or PARTS:
    print(f"\n## {name}\n")
    import_module(f"benchmarks.{name}").main()
sys.exit(f"\nMissed: {'; '.join(MISSED)}" if MISSED else 0)
