import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const IN_BROWSER = ["integrations/three/*.js", "tests/integrations/*_page.js"];

export default defineConfig(
  globalIgnores(["build/", "build-*/"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.js"], ignores: IN_BROWSER, languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: IN_BROWSER, languageOptions: { globals: globals.browser } },
);
