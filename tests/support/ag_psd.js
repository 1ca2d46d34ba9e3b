// ag-psd, as a second opinion on Photoshop files.
//   write JSON OUT   saves the document that JSON describes. A picture in it is {width, height, fill: [r, g, b, a]}.
//   read FOLDER      beside each NAME.psd that it can read, puts NAME.psd.txt with the layers and their raw pixels.
const fs = require("node:fs");
const path = require("node:path");
const agPsd = require("ag-psd");

const blank = (width, height) => ({ width, height, data: new Uint8ClampedArray(width * height * 4) });
agPsd.initializeCanvas(undefined, blank);

function write(json, out) {
  const painted = (key, value) => {
    if (key !== "imageData") return value;
    const image = blank(value.width, value.height);
    image.data.forEach((_, i) => (image.data[i] = value.fill[i % 4]));
    return image;
  };
  fs.writeFileSync(out, agPsd.writePsdBuffer(JSON.parse(json, painted), { noBackground: true }));
}

function levels(data) {
  if (data instanceof Uint16Array) return Uint8ClampedArray.from(data, (value) => value / 257);
  if (!(data instanceof Float32Array)) return data;
  const encoded = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
  return Uint8ClampedArray.from(data, (value, i) => 255 * (i % 4 === 3 ? value : encoded(value)));
}

function picture({ left = 0, top = 0, imageData = blank(0, 0) }) {
  return [`${left} ${top} ${imageData.width} ${imageData.height}\n`, Uint8Array.from(levels(imageData.data))];
}

// The user's own pixel mask, if it is the only mask that acts on the stored pixels, and acts as it is stored.
function plainMask({ mask, realMask, vectorMask, vectorFill }) {
  const softened = mask && Object.keys(mask).some((key) => /Density|Feather/.test(key));
  if (softened || (vectorMask && !vectorFill && !mask?.fromVectorData)) return undefined;
  const acting = vectorFill ? realMask ?? (mask?.fromVectorData ? undefined : mask) : mask;
  return acting && !acting.disabled ? acting : { defaultColor: 255 };
}

function layers(list = []) {
  return [`${list.length}\n`, ...list.flatMap(layer)];
}

function layer(it) {
  const mask = plainMask(it);
  const isRedrawn = !mask || (it.vectorFill && !it.imageData);
  const flags = [it.children, !it.hidden, it.clipping, it.artboard, isRedrawn].map((flag) => (flag ? 1 : 0));
  const facts = `${it.opacity * (it.fillOpacity ?? 1)} ${flags.join(" ")} ${mask?.defaultColor ?? 255}`;
  return [`${it.name}\n${it.blendMode}\n${facts}\n`, ...picture(it), ...picture(mask ?? {}), ...layers(it.children)];
}

function read(folder) {
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    try {
      const psd = agPsd.readPsd(fs.readFileSync(file), { useImageData: true, skipThumbnail: true });
      const pieces = [...picture(psd), ...layers(psd.children)];
      fs.writeFileSync(`${file}.txt`, Buffer.concat(pieces.map((piece) => Buffer.from(piece))));
    } catch (error) {
      console.log(`${name}: ${error.message}`);
    }
  }
}

({ read, write })[process.argv[2]](...process.argv.slice(3));
