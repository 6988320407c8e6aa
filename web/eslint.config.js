import js from "@eslint/js";
import globals from "globals";

const built = { BUILD: "readonly", PROGRAM_BYTES: "readonly" };

export default [
  js.configs.recommended,
  { files: ["page/**"], languageOptions: { globals: { ...globals.browser, ...built } } },
  { files: ["game/**"], languageOptions: { globals: { ...globals.worker, ...built } } },
  { files: ["speaker/**"], languageOptions: { globals: globals.audioWorklet } },
  { files: ["tools/**"], languageOptions: { globals: globals.node } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
