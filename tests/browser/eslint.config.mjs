import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["quizgen/**/*.js"],
    languageOptions: {
      sourceType: "script",
      // A page's scripts share one scope. A script may also name what it takes from another in a `global` comment.
      globals: { ...globals.browser, Boxes: "readonly", Marking: "readonly", openSheet: "readonly" },
    },
    rules: {
      eqeqeq: "error",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { vars: "local" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
