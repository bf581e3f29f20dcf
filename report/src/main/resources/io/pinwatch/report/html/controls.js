// The buttons that every page may have: theme, copy and save.

function startControls() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  system.addEventListener("change", repaintPlots);
  // A file has no origin of its own to remember anything under.
  const memory =
    location.protocol.startsWith("http") && origin !== "null" ? localStorage : undefined;
  root.dataset.theme = memory?.getItem("pinwatch-theme") ?? "";

  document.addEventListener("click", (event) => {
    if (hit(event, "#theme")) {
      const dark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
      root.dataset.theme = dark ? "light" : "dark";
      memory?.setItem("pinwatch-theme", root.dataset.theme);
      repaintPlots();
    }
    const copyButton = hit(event, "button.copy");
    if (copyButton) void copy(copyButton);
    const saveButton = hit(event, "button[data-save]");
    if (saveButton) void save(saveButton);
  });
}

/** @param {HTMLElement} button */
async function copy(button) {
  const code = /** @type {HTMLElement} */ (button.previousElementSibling);
  getSelection()?.selectAllChildren(code);
  // Browsers offer the clipboard only to files and secure pages. Elsewhere the selection is copied.
  const copied = await (navigator.clipboard?.writeText(code.textContent ?? "").then(
    () => true,
    () => false,
  ) ?? document.execCommand("copy"));
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

/** @param {HTMLElement} button */
async function save({ dataset }) {
  const url = URL.createObjectURL(await unpacked(dataset.save ?? "").blob());
  el("a", { href: url, download: dataset.save }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/**
 * The file that the page carries under this id, gzipped and in Base64.
 * @type {(id: string) => Response}
 */
function unpacked(id) {
  const text = atob(document.getElementById(id)?.getAttribute("value") ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}
