"""Runs libigl's bbw on the workloads that bench_weights left in a folder, and compares times and weights."""
import sys
import time
from pathlib import Path

import igl
import numpy as np

LEAST_RATIO = 10
LARGEST_DIFFERENCE = 0.05


def compare(folder: Path) -> bool:
    """Prints one workload's row, and says whether it meets both targets."""
    points = np.fromfile(folder / "points", np.float32).reshape(-1, 3).astype(np.float64)
    triangles = np.fromfile(folder / "triangles", np.int32).reshape(-1, 3).astype(np.int64)
    handles = np.fromfile(folder / "handles", np.int32).astype(np.int64)
    ours = np.fromfile(folder / "weights", np.float32).reshape(len(handles), -1).T
    our_seconds = float(np.fromfile(folder / "seconds", np.float64)[0])

    start = time.process_time()
    theirs = igl.bbw(points, triangles, handles, np.eye(len(handles)))
    their_seconds = time.process_time() - start

    ratio = their_seconds / our_seconds
    difference = float(np.abs(ours - theirs / theirs.sum(axis=1, keepdims=True)).max())
    print(f"{len(points):8} {len(handles):7} {their_seconds * 1000:10.0f} {our_seconds * 1000:10.1f}"
          f" {ratio:6.0f} {difference:18.3f}", flush=True)
    return ratio >= LEAST_RATIO and difference <= LARGEST_DIFFERENCE


def main() -> int:
    print("vertices handles  libigl ms  Pegbar ms  ratio largest difference")
    met = [compare(folder) for folder in sorted(Path(sys.argv[1]).iterdir())]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
