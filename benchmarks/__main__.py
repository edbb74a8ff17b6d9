"""`make bench` runs them all, and `make bench ARGS=sliders` runs one. See docs/speed.md."""

import sys
import warnings
from importlib import import_module

from benchmarks.report import MISSED
from rlteach import TrainingWarning

PARTS = [
    *("training", "peers", "traces", "planning", "scaling", "waits"),
    *("backgammon", "trace_decay", "strength", "networks"),
    *("run_all", "memory", "live_coding", "sliders", "clicks"),
    *("marking", "site_export", "hub"),
]

warnings.simplefilter("ignore", TrainingWarning)  # several parts cut episodes short on purpose
for name in sys.argv[1:] or PARTS:
    print(f"\n## {name}\n")
    import_module(f"benchmarks.{name}").main()
sys.exit(f"\nMissed: {'; '.join(MISSED)}" if MISSED else 0)
