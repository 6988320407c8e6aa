// node build.js WASM GL_JS FOLDER: makes the site from the compiled game and miniquad's script.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const [wasm, glScript, site] = process.argv.slice(2);
const source = fileURLToPath(new URL("..", import.meta.url));
const program = execFileSync("zstd", ["-19", "--stdout", wasm], { maxBuffer: Infinity });

/** @type {import("esbuild").Plugin} */
const miniquad = {
  name: "miniquad",
  setup(bundler) {
    bundler.onResolve({ filter: /^miniquad$/ }, ({ path }) => ({ path, namespace: "miniquad" }));
    bundler.onLoad({ filter: /./, namespace: "miniquad" }, async () => ({
      contents: `export default function (document, window) {
        ${await readFile(glScript, "utf8")}
        const attach = (exports) => { wasm_exports = exports; wasm_memory = exports.memory; };
        return { imports: importObject.env, keyCode: into_sapp_keycode, attach };
      }`,
    }));
  },
};

/** @param {string} name */
async function bundle(name) {
  const { outputFiles } = await build({
    entryPoints: Object.fromEntries(
      ["page", "game", "speaker"].map((part) => [`${part}-${name}`, join(source, part, "main.js")]),
    ),
    define: { BUILD: JSON.stringify(name), PROGRAM_BYTES: String(program.length) },
    outdir: site,
    bundle: true,
    format: "esm",
    minify: true,
    plugins: [miniquad],
    logLevel: "error",
    write: false,
  });
  return outputFiles;
}

const parts = [program, ...(await bundle("")).map((file) => file.contents)];
const name = createHash("sha256").update(Buffer.concat(parts)).digest("hex").slice(0, 10);
await mkdir(join(site, "licences"), { recursive: true });
for (const file of await bundle(name)) await writeFile(file.path, file.contents);
await writeFile(join(site, `redoubt-${name}.bin`), program);
await writeFile(join(site, "index.html"), (await readFile(join(source, "index.html"), "utf8")).replace("BUILD", name));
await copyFile(join(source, "../packaging/icon/64.png"), join(site, "icon.png"));

for (const library of Object.keys(JSON.parse(await readFile(join(source, "package.json"), "utf8")).dependencies)) {
  const folder = join(source, "node_modules", library);
  const licence = (await readdir(folder)).find((file) => /^LICENSE(-MIT)?$/.test(file));
  if (!licence) throw new Error(`${library} has no licence`);
  await copyFile(join(folder, licence), join(site, "licences", `${library.split("/").pop()}.txt`));
}
