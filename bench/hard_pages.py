"""Makes cluttered model sheets and mock photographs from the views of a character, each with its true mask."""

import io
import math
from functools import partial
from random import Random
from typing import Any, Callable

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from scipy import ndimage

Page = tuple[Image.Image, Image.Image]
SHEET = (1600, 900)
PAPER = (900, 1200)


def colour(dice: Random, least: int = 0, most: int = 255) -> tuple[int, int, int]:
    return dice.randint(least, most), dice.randint(least, most), dice.randint(least, most)


def compressed(picture: Image.Image, dice: Random) -> Image.Image:
    file = io.BytesIO()
    picture.convert("RGB").save(file, "JPEG", quality=dice.randint(65, 90))
    return Image.open(file)


def scaled(view: Image.Image, scale: float) -> Image.Image:
    return view.resize((round(view.width * scale), round(view.height * scale)), Image.LANCZOS)


def outlined(figures: Image.Image, pen: float, dice: Random, gaps: int) -> Image.Image:
    """The coverage of a pen that follows the edges of colour, lifting now and then."""
    pixels = np.asarray(figures).astype(np.float32)
    solid = pixels[..., 3] > 127
    rim = solid & ~ndimage.binary_erosion(solid)
    grey = pixels[..., :3].mean(axis=2)
    inner = (grey < ndimage.uniform_filter(grey, 5) - 14) & ndimage.binary_erosion(solid, iterations=4)
    lines = Image.fromarray(((rim | inner) * 255).astype(np.uint8))
    for y, x in dice.sample(np.argwhere(rim).tolist(), gaps):
        radius = pen + dice.uniform(1, 5)
        ImageDraw.Draw(lines).ellipse((x - radius, y - radius, x + radius, y + radius), 0)
    return lines.filter(ImageFilter.GaussianBlur(pen / 2.5)).point(lambda value: min(255, round(value * pen * 1.2)))


def write(page: Image.Image, words: str, x: float, y: float, scale: int, ink: Any) -> None:
    letters = Image.new("L", (6 * len(words), 12))
    ImageDraw.Draw(letters).text((0, 0), words, 255, ImageFont.load_default())
    page.paste(ink, (round(x), round(y)), letters.resize((letters.width * scale, 12 * scale), Image.BILINEAR))


def draw_guides(page: Image.Image, top: int, ground: int, middles: list[int], dice: Random) -> None:
    ink = dice.choice([(0, 0, 0), (150, 150, 150), (230, 60, 60), (90, 190, 240), (205, 205, 205)])
    width, margin = dice.randint(1, 3), dice.choice([0, 20, 130])
    dash, period = dice.choice([(page.width, page.width), (page.width, page.width), (14, 22)])
    draw = ImageDraw.Draw(page)
    for y in [top, ground] + [dice.randint(top, ground) for _ in range(dice.randint(0, 4))]:
        for x in range(margin, page.width - margin, period):
            draw.line((x, y, min(x + dash, page.width - margin), y), ink, width)
    for x in middles if dice.random() < 0.4 and ink != (0, 0, 0) else []:
        draw.line((x, top - 30, x, ground + 15), ink, width)


def sheet(views: list[Image.Image], dice: Random, extras: str) -> Page:
    scale = min(600 / views[0].height, 1150 / sum(view.width for view in views))
    views = [scaled(view, scale) for view in views]
    figures = Image.new("RGBA", SHEET)
    ground, x, middles = 760, 170, []
    for view in views:
        figures.alpha_composite(view, (x, ground - view.height))
        middles.append(x + view.width // 2)
        x += view.width + (1290 - sum(view.width for view in views)) // 2
    truth = figures.getchannel("A")
    if "lines" in extras:
        cover = outlined(figures, dice.uniform(1.5, 3), dice, gaps=6)
        figures = Image.merge("RGBA", [*Image.new("RGB", SHEET, colour(dice, 0, 50)).split(), cover])
    paper = dice.choice([(255, 255, 255), (255, 255, 255), (244, 238, 220), (214, 222, 232)])
    page = Image.new("RGBA", SHEET, (0, 0, 0, 0) if "clear" in extras else paper)
    draw = ImageDraw.Draw(page)
    if "scenery" in extras:
        if dice.random() < 0.5:
            draw.rectangle((8, 8, SHEET[0] - 8, SHEET[1] - 8), outline=colour(dice, 0, 120), width=dice.randint(2, 6))
        for middle, view in zip(middles, views):
            reach = min(view.width * 0.5 + 25, view.height * 0.45)
            draw.ellipse((middle - reach, ground - 18, middle + reach, ground + 16), tuple(v * 4 // 5 for v in paper))
    guides = partial(draw_guides, page, ground - views[0].height, ground, middles, dice)
    if "behind" in extras:
        guides()
    page.alpha_composite(figures)
    if "over" in extras:
        guides()
    write(page, "Model sheet no. 7", 200, 25, dice.randint(3, 6), colour(dice, 0, 120))
    for middle, label in zip(middles, ("FRONT", "SIDE", "BACK")):
        write(page, label, middle - 45, ground + dice.randint(20, 40), 3, (30, 30, 30))
    dab, step = dice.choice([draw.ellipse, draw.rectangle]), dice.choice([50, 62])
    for row in range(dice.randint(2, 6)):
        dab((40, 150 + row * step, 90, 200 + row * step), colour(dice, 0, 230))
    study = views[0].crop((0, 0, views[0].width, views[0].height // 2))
    page.alpha_composite(scaled(study, min(110 / study.width, 100 / study.height)), (1470, 20))
    return page if "clear" in extras or dice.random() < 0.5 else compressed(page, dice), truth


def stick_figure(dice: Random) -> Page:
    cover = Image.new("L", PAPER)
    draw, pen = ImageDraw.Draw(cover), dice.randint(4, 9)

    def stroke(x: float, y: float, degrees: float, length: float) -> tuple[float, float]:
        points, bend = [(x, y)], dice.uniform(-0.6, 0.6)
        for step in range(20):
            heading = math.radians(degrees + bend * step + dice.uniform(-4, 4))
            x, y = x + math.sin(heading) * length / 20, y + math.cos(heading) * length / 20
            points.append((x, y))
        draw.line(points, 255, pen, joint="curve")
        return x, y

    radius = dice.randint(70, 110)
    head = (450 - radius, 380 - 2 * radius, 450 + radius, 380)
    start = dice.randint(150, 390)
    draw.arc(head, start, start + dice.randint(348, 360), 255, pen)
    hips = stroke(450, 380 + dice.randint(0, 8), 0, 320)
    for side in (-1, 1):
        draw.ellipse((444 + 30 * side, 355 - radius, 456 + 30 * side, 367 - radius), 255)
        stroke(450, 450, side * dice.randint(50, 110), 260)
        stroke(*stroke(*hips, side * dice.randint(15, 30), 300), side * 90, 50)
    truth = cover.copy()
    ImageDraw.Draw(truth).ellipse(head, 255)
    return cover, truth


def photograph(paper: Image.Image, truth: Image.Image, dice: Random, extras: str) -> Page:
    """As a phone sees it: askew, perhaps on a table, under a lamp, and perhaps in the phone's own shadow."""
    width, height = PAPER
    out = 0.13 if "table" in extras else -0.04
    turn = dice.uniform(-0.035, 0.035) * (2 if "table" in extras else 1)
    corners = [(0.5 + (0.5 + out) * (u + turn * v) + dice.uniform(-0.01, 0.01),
                0.5 + (0.5 + out) * (v - turn * u) + dice.uniform(-0.01, 0.01))
               for u, v in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    quad = [value for u, v in corners for value in (u * width, v * height)]

    def seen(picture: Image.Image) -> Image.Image:
        return picture.transform(PAPER, Image.QUAD, quad, Image.BILINEAR)

    noise = np.random.default_rng(dice.getrandbits(32))
    grain = Image.fromarray(noise.uniform(0.7, 1, (150, 6)).astype(np.float32)).resize(PAPER, Image.BICUBIC)
    table = np.asarray(grain)[..., None] * dice.choice([(150, 100, 60), (70, 70, 75), (200, 170, 125), (60, 90, 130)])
    on_sheet = np.asarray(seen(Image.new("L", PAPER, 255)))[..., None] / 255
    pixels = np.asarray(seen(paper)) * on_sheet + table * (1 - on_sheet)
    x, y = np.meshgrid(np.linspace(0, 1, width), np.linspace(0, 1, height))
    light = dice.uniform(0.7, 0.95) / (1 + dice.uniform(0.2, 0.8) * ((x - dice.random())**2 + (y - dice.random())**2))
    if "shadow" in extras:
        shade = Image.new("L", PAPER)
        left, top = dice.randint(-200, 500), dice.randint(500, 900)
        ImageDraw.Draw(shade).rounded_rectangle((left, top, left + dice.randint(400, 800), 2 * height), 120, 255)
        shade = shade.rotate(dice.uniform(-30, 30)).filter(ImageFilter.GaussianBlur(dice.uniform(6, 30)))
        light *= 1 - dice.uniform(0.2, 0.45) * np.asarray(shade) / 255
    pixels = pixels * light[..., None] * (1, dice.uniform(0.93, 1), dice.uniform(0.8, 1.02))
    pixels += noise.normal(0, dice.uniform(1.5, 4), (height, width, 1))
    return compressed(Image.fromarray(pixels.clip(0, 255).astype(np.uint8)), dice), seen(truth)


def photo(views: list[Image.Image], dice: Random, extras: str) -> Page:
    paper = Image.new("RGB", PAPER, "white")
    draw = ImageDraw.Draw(paper)
    if "ruled" in extras:
        squared, ink = dice.random() < 0.5, dice.choice([(150, 180, 225), (185, 190, 200), (190, 215, 235)])
        step = dice.randint(20, 26) if squared else dice.randint(30, 40)
        for at in range(step, PAPER[1], step):
            draw.line((0, at, PAPER[0], at), ink, 2)
            if squared:
                draw.line((at, 0, at, PAPER[1]), ink, 2)
        if not squared:
            draw.line((130, 0, 130, PAPER[1]), (235, 130, 140), 2)
    view = dice.choice(views[:2])
    view = scaled(view, min(700 / view.width, 880 / view.height))
    figure = Image.new("RGBA", PAPER)
    figure.alpha_composite(view, ((PAPER[0] - view.width) // 2, (PAPER[1] - view.height) // 2))
    cover, truth = outlined(figure, dice.uniform(2, 5), dice, gaps=5), figure.getchannel("A")
    if "stick" in extras:
        cover, truth = stick_figure(dice)
    elif "painted" in extras or dice.random() < 0.3:
        on_white = Image.composite(figure.convert("RGB"), Image.new("RGB", PAPER, "white"), truth)
        paper = ImageChops.multiply(paper, on_white)
    paper.paste(dice.choice([(25, 25, 30), (30, 45, 140), (110, 110, 115)]), mask=cover)
    if dice.random() < 0.5:
        write(paper, "my monster", 520, 1080, 4, (40, 40, 90))
    return photograph(paper, truth, dice, extras)


KINDS: dict[str, Callable[[list[Image.Image], Random], Page]] = {
    **{f"sheet-{extras}": partial(sheet, extras=extras)
       for extras in ("behind", "over", "scenery", "lines-over", "clear-behind")},
    **{f"photo-{extras}": partial(photo, extras=extras)
       for extras in ("table", "shadow", "painted-table-shadow", "ruled", "ruled-table-shadow", "stick",
                      "stick-ruled")},
}
