// uPlot makes a number format for the browser's language as it loads, and throws if that is no language tag. A browser
// on a Linux without a locale says "C" or "en-US@posix". The charts never use that format.
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
