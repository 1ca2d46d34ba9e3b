// Plays a character with integrations/three in headless Chromium: the one that CHROMIUM names, or else the one on PATH.
//   node three.js FILE.glb OUT_DIR SHOT...   where a SHOT is YAW,PITCH or YAW,PITCH,SECONDS
// Writes OUT_DIR/showings.json, and a picture of each shot as 0.png, 1.png and so on.
const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

const REPOSITORY = path.resolve(__dirname, "../..");
// Every request is answered from the disk, so nothing listens here.
const ORIGIN = "http://localhost";
const IMPORTS = {
  three: "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/",
};
const PAGE = `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script><input type="file">`;

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error("chromium is not on PATH, and CHROMIUM is not set");
  return found;
}

function parseShot(text) {
  const numbers = text.split(",").map(Number);
  if (![2, 3].includes(numbers.length) || !numbers.every(Number.isFinite)) throw new Error(`"${text}" is no shot`);
  return numbers;
}

function serve(route) {
  const { pathname } = new URL(route.request().url());
  if (pathname === "/") return route.fulfill({ contentType: "text/html", body: PAGE });
  const file = path.join(REPOSITORY, pathname);
  return fs.existsSync(file) ? route.fulfill({ path: file }) : route.fulfill({ status: 204 });
}

async function main(file, outDir, ...shotTexts) {
  if (shotTexts.length === 0) throw new Error("usage: node three.js FILE.glb OUT_DIR YAW,PITCH[,SECONDS]...");
  const shots = shotTexts.map(parseShot);
  await using browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  const page = await browser.newPage();
  // A shader that fails to compile is only logged.
  page.on("console", (message) => message.type() === "error" && fail(message.text()));
  await page.route("**/*", serve);
  await page.goto(ORIGIN);
  await page.setInputFiles("input", file);
  const results = await page.locator("input").evaluate(async (input, shots) => {
    const { shoot } = await import("/tests/integrations/three_page.js");
    return shoot(await input.files[0].arrayBuffer(), shots);
  }, shots);

  fs.mkdirSync(outDir, { recursive: true });
  fs.writeFileSync(path.join(outDir, "showings.json"), JSON.stringify(results.map(({ showings }) => showings)));
  results.forEach(({ png }, shot) => fs.writeFileSync(path.join(outDir, `${shot}.png`), png, "base64"));
}

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

main(...process.argv.slice(2)).catch((error) => fail(error.message));
