"""Makes cartoons with known springs by SciPy's integrator, and checks what `pegbar animate --squash-like` finds."""

import pathlib
import subprocess
import sys
import tempfile
from typing import Callable, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

Array: TypeAlias = NDArray[np.float64]
SECONDS = 4
LENGTH = 0.5
SPRINGS = [(120.0, 4.0), (400.0, 8.0), (400.0, 28.0), (1000.0, 15.0)]  # k/m and b/m

SKELETON = """HIERARCHY
ROOT hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT chest { OFFSET 0 0.5 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
End Site { OFFSET 0 0.3 0 } } }
MOTION
"""


def swaying(t: Array) -> Array:
    """The height of the hips and their lean in radians."""
    return np.array([1 + 0.08 * np.sin(7 * t) + 0.03 * np.sin(17 * t + 1) + 0.008 * np.sin(29 * t),
                     0.3 * np.sin(3 * t)])


def hopping(t: Array) -> Array:
    """Leaps with a short, hard landing between them."""
    return np.array([1 + 0.3 * np.sqrt(np.sin(4 * t) ** 2 + 0.04), 0 * t])


def lengths(move: Callable[[Array], Array], k: float, b: float, times: Array) -> Array:
    def end_and_axis(t: float) -> tuple[Array, Array]:
        height, lean = move(np.array(t))
        axis = np.array([-np.sin(lean), np.cos(lean)])
        return np.array([0, height]) + LENGTH * axis, axis

    def slope(t: float, state: Array) -> list[float]:
        h = 1e-4
        end, axis = end_and_axis(t)
        acceleration = (end_and_axis(t + h)[0] - 2 * end + end_and_axis(t - h)[0]) / h**2
        return [state[1], -k * state[0] - b * state[1] - acceleration @ axis]

    return LENGTH + solve_ivp(slope, (0, SECONDS), [0, 0], t_eval=times, rtol=1e-7, atol=1e-9).y[0]


def write_cartoon(file: pathlib.Path, hips: Array, bone: Array, rate: int) -> None:
    rows = [f"0 {y:.6f} 0 {np.degrees(lean):.6f} 0 0 0 {length:.6f} 0 0 0 0" for y, lean, length in zip(*hips, bone)]
    file.write_text(f"{SKELETON}Frames: {len(rows)}\nFrame Time: {1 / rate:.8f}\n" + "\n".join(rows) + "\n")


def fitted(program: str, file: pathlib.Path) -> Array:
    command = [program, "animate", str(file), str(file), "-o", str(file.with_stem("out")), "--squash-like", str(file)]
    report = subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    row = next(line.split() for line in report.splitlines() if line.split()[:1] == ["hips"])
    return np.array([float(row[2]), float(row[3])]) / float(row[1])


def main(program: str, file: pathlib.Path) -> None:
    random = np.random.default_rng(1)
    fine = np.arange(SECONDS * 120) / 120
    print("worst error in k and in b, %; noise is a share of the stretch's deviation, on the bone and on the hips")
    for move in (swaying, hopping):
        bones = [lengths(move, k, b, fine) for k, b in SPRINGS]
        for rate in (24, 30, 60, 120):
            line = f"{move.__name__:8} {rate:3} frames a second"
            for noise in (0, 0.02, 0.05):
                errors = []
                for spring, whole in zip(SPRINGS, bones):
                    bone = whole[::120 // rate]
                    hips = move(fine[::120 // rate])
                    hips[0] += random.normal(0, noise * bone.std(), len(bone))
                    write_cartoon(file, hips, bone + random.normal(0, noise * bone.std(), len(bone)), rate)
                    errors.append(100 * abs(fitted(program, file) / spring - 1))
                k_error, b_error = np.max(errors, axis=0)
                line += f"   noise {noise:4.0%}: {k_error:5.2f} {b_error:5.2f}"
            print(line)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], pathlib.Path(folder) / "cartoon.bvh")
