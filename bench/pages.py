#!/usr/bin/python3
"""Scores how pages are read and angles told. Usage: pages.py BENCH_PAGE CORPUS FOLDER [masks|pages|angles...]

BENCH_PAGE is the program built from page.cpp. The pictures that are made and cut out stay in FOLDER, whose name
seeds them: another name gives other pages.
"""

import io
import json
import random
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

import hard_pages

VIEWS = ["front", "front-left", "left", "back-left", "back", "back-right", "right", "front-right"]
BAND = 3
TURNAROUNDS = [[0, 90, 180], [0, 90], [0, 180], [90, 180], [0, 90, 180, 270], [0, 45, 90], [0, 45], [0, 45, 90, 180],
               [0, 45, 90, 135, 180], list(range(0, 360, 45)), [0], [90]]


class Bench:
    def __init__(self, program: str, corpus: Path, folder: Path) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.corpus = corpus
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def ask(self, *words: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def read(self, picture: Path) -> tuple[Any, Any]:
        """The answer for a page, and the mask of all its figures."""
        prefix = self.folder / "figure"
        answer = self.ask("page", picture, prefix)
        canvas = Image.new("RGBA", Image.open(picture).size)
        for number, corner in enumerate(answer["corners"]):
            canvas.alpha_composite(Image.open(f"{prefix}{number}.png").convert("RGBA"), tuple(corner))
        return answer, np.asarray(canvas)[..., 3] > 127

    def characters(self) -> list[str]:
        """Saves every view of each turnaround, flattened, and also its mirror image."""
        files = {file.parent.name: file for file in sorted(self.corpus.glob("truth/*/turnaround.ora"))}
        files |= {file.stem: file for file in sorted(Path(__file__).parent.parent.glob("examples/*.ora"))}
        for name, file in files.items():
            if not self.view(name, 0).exists():
                for yaw, view in flat_views(file).items():
                    view.save(self.view(name, yaw))
                    ImageOps.mirror(view).save(self.view(name, -yaw % 360, mirrored=True))
        return list(files)

    def view(self, name: str, yaw: int, mirrored: bool = False) -> Path:
        return self.folder / f"{name}_{yaw}{'m' if mirrored else ''}.png"


def flat_views(file: Path) -> dict[int, Image.Image]:
    archive = zipfile.ZipFile(file)
    root = ElementTree.fromstring(archive.read("stack.xml"))
    views = {}
    for group in root[0].findall("stack"):
        canvas = Image.new("RGBA", (int(root.attrib["w"]), int(root.attrib["h"])))
        for layer in reversed(list(group.iter("layer"))):
            if layer.get("visibility") != "hidden":
                paint = Image.open(io.BytesIO(archive.read(layer.attrib["src"]))).convert("RGBA")
                canvas.alpha_composite(paint, (int(layer.get("x", 0)), int(layer.get("y", 0))))
        if group.get("name") in VIEWS:
            views[45 * VIEWS.index(group.attrib["name"])] = canvas.crop(canvas.getbbox())
    return views


def overlap(found: Any, truth: Any) -> float:
    """Intersection over union, leaving out what is within BAND pixels of the true edge."""
    disc = np.hypot(*np.mgrid[-BAND:BAND + 1, -BAND:BAND + 1]) <= BAND
    edge = truth ^ ndimage.binary_erosion(truth, border_value=1)
    near = ndimage.maximum_filter(edge, 2 * BAND + 1)
    grown = ndimage.binary_dilation(truth, disc, mask=near)
    counted = ~(grown & ndimage.binary_dilation(~truth, disc, mask=near))
    return float((found & truth & counted).sum() / ((found | truth) & counted).sum())


def score_masks(bench: Bench) -> None:
    for folder in sorted(bench.corpus.glob("art/*/animated-drawings-*")):
        _, found = bench.read(folder / "texture.png")
        truth = np.asarray(Image.open(folder / "mask.png").convert("L")) > 127
        print(f"{folder.name}: IoU {overlap(found, truth):.3f}")
    for sheet in sorted(bench.corpus.glob("truth/*/sheet.png")):
        answer, _ = bench.read(sheet)
        print(f"{sheet.parent.name}: yaws {answer['yaws']}, {len(answer['ignored'])} left out, {answer['ms']} ms")


def score_pages(bench: Bench) -> None:
    """A page is right if it has as many figures as were drawn, at an IoU of 0.95, and a sheet's yaws are right."""
    for kind, make in hard_pages.KINDS.items():
        overlaps, times, misses = [], [], []
        for name in bench.characters():
            page, mask = bench.folder / f"{kind}_{name}.png", bench.folder / f"{kind}_{name}.mask.png"
            if not page.exists():
                views = [Image.open(bench.view(name, yaw)) for yaw in (0, 90, 180)]
                picture, truth = make(views, random.Random(f"{bench.folder.name} {kind} {name}"))
                picture.save(page, compress_level=1)
                truth.save(mask, compress_level=1)
            answer, found = bench.read(page)
            overlaps.append(overlap(found, np.asarray(Image.open(mask)) > 127))
            times.append(answer["ms"])
            found_all = answer["yaws"] == [0, 90, 180] if kind.startswith("sheet") else len(answer["yaws"]) == 1
            if overlaps[-1] < 0.95 or not found_all:
                misses.append(f"{name} {overlaps[-1]:.2f} {answer['yaws']}")
        print(f"{kind}: {len(overlaps) - len(misses)} of {len(overlaps)} right, mean IoU {np.mean(overlaps):.3f},"
              f" {np.median(times):.0f} ms", *misses, sep="; ")


def score_angles(bench: Bench) -> None:
    """Each set of views in order, then mirrored and shuffled."""
    shuffler = random.Random(1)
    for yaws in TURNAROUNDS:
        right: dict[bool, list[bool]] = defaultdict(list)
        misses = []
        for name in bench.characters():
            for mixed in (False, True):
                truth = shuffler.sample([-yaw % 360 for yaw in yaws], len(yaws)) if mixed else yaws
                told = bench.ask("angles", *(bench.view(name, yaw, mixed) for yaw in truth))
                right[mixed] += [a == b for a, b in zip(told, truth)]
                misses += [f"{name} {b} as {a}" for a, b in zip(told, truth) if a != b]
        print(f"{yaws}: {sum(right[False])} in order and {sum(right[True])} mixed, of {len(right[True])}", *misses,
              sep="; ")


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    bench = Bench(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    scores = {"masks": score_masks, "pages": score_pages, "angles": score_angles}
    for name in sys.argv[4:] or scores:
        scores[name](bench)


if __name__ == "__main__":
    main()
