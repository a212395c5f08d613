import js from "@eslint/js";

export default [
    js.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
    { files: ["**/*.mjs"], languageOptions: { globals: { process: "readonly", URL: "readonly" } } },
    { files: ["**/*.cjs"], languageOptions: { globals: { process: "readonly" } } },
    // The type checker knows the browser's globals.
    { files: ["src/output/page/*.js"], rules: { "no-undef": "off" } },
];
