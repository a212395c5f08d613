import js from "@eslint/js";

export default [
    js.configs.recommended,
    { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
    { files: ["**/*.mjs"], languageOptions: { globals: { process: "readonly", URL: "readonly" } } },
    {
        // The page's scripts share one scope, which the type checker sees whole.
        files: ["src/output/page/*.js"],
        languageOptions: { sourceType: "script" },
        rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
    },
];
