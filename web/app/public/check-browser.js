// Says why the page will not work, where its own script might not even be read. So this one keeps to old syntax.
// docs/limits.md has the features that set the versions.
(() => {
  function isRecent() {
    // The last of Safari's, the last of Firefox's and the last of Chrome's.
    return (
      "CompressionStream" in self &&
      CSS.supports("selector(:has(a))") &&
      CSS.supports("color", "color-mix(in srgb, red, red)")
    );
  }

  function problem() {
    if (location.protocol === "file:") return "Phasewalk does not start from a file. Serve it: npx phasewalk serve";
    if (!("WebAssembly" in self)) {
      return "Phasewalk needs WebAssembly, which is switched off in this browser, as it is in Lockdown Mode.";
    }
    return isRecent()
      ? ""
      : "This browser is too old for Phasewalk. Use Chrome or Edge 111, Firefox 121, Safari 16.4, or later.";
  }

  const note = document.createElement("p");
  note.textContent = problem();
  note.setAttribute("role", "alert");
  note.style.cssText = "margin: 0; padding: 16px; font: 16px sans-serif; color: #000; background: #fdf4dc";
  if (note.textContent) document.body.insertBefore(note, document.body.firstChild);
})();
