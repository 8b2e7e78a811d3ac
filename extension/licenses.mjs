/** Writes LICENSE.txt: our licence, then those of the libraries that the bundle holds. */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const read = (file) => readFileSync(file, "utf8").trim();

const { packages } = JSON.parse(read("package-lock.json"));
const notices = Object.entries(packages)
  .filter(([folder, { dev }]) => folder && !dev)
  .map(([folder, { version }]) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `Bundled: ${folder.split("node_modules/").at(-1)} ${version}\n\n${read(`${folder}/${file}`)}`;
  });
writeFileSync("LICENSE.txt", `${[read("../LICENSE"), ...notices].join("\n\n---\n\n")}\n`);
