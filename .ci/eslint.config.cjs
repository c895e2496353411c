const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // These are joined into one script, and name what they share in `global` and `exported` comments.
  { files: ["metrics_core/**/*.js"], languageOptions: { sourceType: "script" } },
];
