// ESLint runs from the repository's root, because it reads no file above its working folder.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // The tests hand functions to the page, so they see the browser's globals too.
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: ["src/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
