// Paths are relative to the root of the repository, from which "npm run lint" runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["editors/vscode/dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["tools/**"], languageOptions: { globals: globals.node } },
  { files: ["tools/browser/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["internal/ui/page/assets/**", "internal/ui/playground/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-syntax": ["error", {
        selector: "MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
        message: "Text from a spec must stay text: use the functions of dom.js.",
      }],
    },
  },
];
