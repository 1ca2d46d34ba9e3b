"""Paints the strokes on standard input with libmypaint, and prints the least CPU time of five runs, in milliseconds."""
import ctypes
import math
import pathlib
import sys
import time

BRUSHES = pathlib.Path("/usr/share/mypaint-data/1.0/brushes")
RADIUS = 12
PRESSURE = 0.8
# A quick pen, which reports 200 times a second. A slower one makes libmypaint lay more dabs, and take longer.
SAMPLES = 10
INTERVAL = 0.005


def paint(library: ctypes.CDLL, settings: bytes, strokes: list[list[float]]) -> float:
    start = time.process_time()
    surface = ctypes.c_void_p(library.mypaint_fixed_tiled_surface_new(1920, 1080))
    brush = ctypes.c_void_p(library.mypaint_brush_new())
    library.mypaint_brush_from_defaults(brush)
    library.mypaint_brush_from_string(brush, settings)
    radius = library.mypaint_brush_setting_from_cname(b"radius_logarithmic")
    library.mypaint_brush_set_base_value(brush, radius, ctypes.c_float(math.log(RADIUS)))
    for x0, y0, x1, y1 in strokes:
        library.mypaint_brush_reset(brush)
        library.mypaint_surface_begin_atomic(surface)
        library.mypaint_brush_stroke_to(brush, surface, x0, y0, 0, 0, 0, 1)
        for sample in range(SAMPLES + 1):
            share = sample / SAMPLES
            library.mypaint_brush_stroke_to(
                brush, surface, x0 + share * (x1 - x0), y0 + share * (y1 - y0), PRESSURE, 0, 0, INTERVAL)
        library.mypaint_surface_end_atomic(surface, None)
    library.mypaint_surface_unref(surface)
    return 1000 * (time.process_time() - start)


def main() -> None:
    library = ctypes.CDLL("libmypaint.so")
    library.mypaint_fixed_tiled_surface_new.restype = ctypes.c_void_p
    library.mypaint_brush_new.restype = ctypes.c_void_p
    library.mypaint_brush_stroke_to.argtypes = [*2 * [ctypes.c_void_p], *5 * [ctypes.c_float], ctypes.c_double]
    strokes = [[float(number) for number in line.split()] for line in sys.stdin]
    for name in sys.argv[1:]:
        settings = (BRUSHES / f"{name}.myb").read_bytes()
        print(f"libmypaint {name}: {min(paint(library, settings, strokes) for _ in range(5)):.1f} ms")


if __name__ == "__main__":
    main()
