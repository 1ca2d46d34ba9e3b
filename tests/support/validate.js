// Prints the Khronos validator's errors and warnings for a glTF file, one a line, and exits 1 if there are any.
const fs = require("node:fs");
const path = require("node:path");
const validator = require("gltf-validator");

const INFORMATION = 2;
const file = process.argv[2];
const externalResourceFunction = (uri) => fs.promises.readFile(path.join(path.dirname(file), decodeURIComponent(uri)));

validator.validateBytes(fs.readFileSync(file), { externalResourceFunction, maxIssues: 0 }).then((report) => {
  for (const { severity, code, pointer, message } of report.issues.messages) {
    if (severity >= INFORMATION) continue;
    console.log(`${code} ${pointer ?? ""}: ${message}`);
    process.exitCode = 1;
  }
});
