// Usage: node validate_gltf.js PREFIX FILE...
// Prints the errors that Khronos's validator, installed under PREFIX, finds in the files, as a JSON list.
const fs = require("fs");
const path = require("path");

const [prefix, ...files] = process.argv.slice(2);
const validator = require(path.resolve(prefix, "node_modules", "gltf-validator"));

async function main() {
  const errors = [];
  for (const file of files) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
    for (const issue of report.issues.messages.filter((issue) => issue.severity === 0)) {
      errors.push(`${file} ${issue.pointer}: ${issue.message}`);
    }
  }
  console.log(JSON.stringify(errors, null, 1));
}

main();
