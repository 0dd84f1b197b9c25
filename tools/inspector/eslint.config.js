// Lint rules. Names come from players, so nothing may turn text into markup.

import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  { ignores: ["web/vendor"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
    },
  },
  { files: ["tests/*.js"], languageOptions: { globals: globals.node } },
];
