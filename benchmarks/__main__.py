"""Run the benchmarks, and print a Markdown table for each topic."""

import argparse
import gc
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.chart import chart
from benchmarks.timing import Case, measure

TOPICS = [
    "games",
    "frames",
    "corners",
    "effects",
    "entities",
    "calls",
    "behaviours",
    "crowds",
    "scripts",
    "paths",
    "maps",
    "questions",
    "nearest",
    "saves",
]


def shown(seconds):
    return f"{seconds * 1e6:.3g} µs" if seconds < 1e-4 else f"{float(f'{seconds * 1e3:.3g}'):g} ms"


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--only", default="", help="run the cases whose names hold this text")
    parser.add_argument("--seconds", type=float, default=0.9, help="for each side of a case")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="draw the games' times here")
    options = parser.parse_args()

    results, topics = [], options.topics or TOPICS
    if len(topics) > 1:  # Each has its own process, so that none is slowed by another's garbage.
        shared = [f"--only={options.only}", f"--seconds={options.seconds}"]
        for topic in topics:
            own = [f"--chart={options.chart}"] if options.chart and topic == "games" else []
            subprocess.run([sys.executable, "-m", "benchmarks", topic, *shared, *own], check=True)
        return
    for topic in topics:
        module = import_module(f"benchmarks.{topic}")
        print(f"\n### {topic.capitalize()}\n")
        print("| Work | Ours | p99 | Peer | Its time | p99 | Ratio | Target |")
        print("|---|--:|--:|---|--:|--:|--:|--:|")
        for case in (Case(*fields) for fields in module.cases()):
            if options.only in case.name:
                gc.collect()
                seconds = options.seconds * getattr(module, "PATIENCE", 1)
                result = measure(case._replace(peer_name=case.peer_name or module.PEER), seconds)
                ratio = f"{float(f'{result.ratio:.3g}'):g}x"
                cells = [result.name, shown(result.ours), shown(result.ours_p99), result.peer_name]
                cells += [shown(result.peer), shown(result.peer_p99)]
                cells += [ratio if result.ratio >= result.target else f"**{ratio}**"]
                print(
                    "|",
                    " | ".join([*cells, f"{result.target:.3g}x" if result.target else ""]),
                    "|",
                    flush=True,
                )
                results.append(result)
    if options.chart:
        options.chart.write_text(chart(results))


main()
