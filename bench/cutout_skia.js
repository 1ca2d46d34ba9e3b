// Draws the scene that bench_cutout wrote, with Skia. Prints the CPU milliseconds of a frame, and the PSNR of Pegbar's
// last frame against its own.
const { readFileSync } = require("node:fs");
const { createCanvas, loadImage } = require("@napi-rs/canvas");

const FRAMES = 24;

async function main(folder) {
  const rows = readFileSync(`${folder}/placements.txt`, "utf8").trim().split("\n");
  const placements = rows.map((row) => row.split(" ").map(Number));
  const [background, ...parts] = await Promise.all([0, ...rows].map((_, k) => loadImage(`${folder}/${k}.png`)));
  const pen = createCanvas(1920, 1080).getContext("2d");
  pen.imageSmoothingQuality = "low";
  const draw = (share) => {
    pen.reset();
    pen.drawImage(background, 0, 0);
    placements.forEach((ends, part) => {
      const [x, y, turn] = [0, 1, 2].map((k) => ends[k] + share * (ends[k + 3] - ends[k]));
      pen.resetTransform();
      pen.translate(x, y);
      pen.rotate((-turn * Math.PI) / 180);
      pen.drawImage(parts[part], -100, -150);
    });
    // Drawing is put off until a pixel is asked for.
    pen.getImageData(0, 0, 1, 1);
  };
  let least = Infinity;
  for (let run = 0; run < 3; ++run) {
    const start = process.cpuUsage();
    for (let frame = 0; frame < FRAMES; ++frame) draw(frame / (FRAMES - 1));
    const { user, system } = process.cpuUsage(start);
    least = Math.min(least, (user + system) / 1000 / FRAMES);
  }
  const own = pen.getImageData(0, 0, 1920, 1080).data;
  pen.reset();
  pen.drawImage(await loadImage(`${folder}/pegbar.png`), 0, 0);
  const squares = pen.getImageData(0, 0, 1920, 1080).data.reduce((sum, level, k) => sum + (level - own[k]) ** 2, 0);
  console.log(least.toFixed(2), (10 * Math.log10((255 ** 2 * 0.75 * own.length) / squares)).toFixed(1));
}

main(process.argv[2]);
