// The list of jobs: search as you type, comparison, and the upload of reports.

const UPLOAD_PATIENCE_MILLIS = 60000;

/** @param {LiveUpdates} live */
function startCluster(live) {
  const search = /** @type {HTMLInputElement} */ (all("#search input")[0]);
  search.addEventListener("input", () => {
    history.replaceState(null, "", search.value ? `/?q=${encodeURIComponent(search.value)}` : "/");
    live.refreshSoon();
  });

  const offerComparison = () =>
    all("#compare")[0].toggleAttribute("disabled", all("[name=job]:checked").length < 2);
  document.addEventListener("change", offerComparison);
  addEventListener("pageshow", offerComparison);

  const chooser = /** @type {HTMLInputElement} */ (all("#upload input")[0]);
  all("#upload button")[0].addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    void upload(Array.from(chooser.files ?? []));
    chooser.value = "";
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void upload(Array.from(event.dataTransfer.files));
  });
}

/**
 * One file leads to its page; several each get a line with a link.
 * @param {File[]} files
 */
async function upload(files) {
  const log = all("#uploads")[0];
  log.replaceChildren();
  for (const file of files) {
    const line = log.appendChild(el("p", { class: "note" }, `Sending ${file.name}…`));
    const answer = await ask(`/api/v1/reports?name=${encodeURIComponent(file.name)}`, {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body: file,
    });
    if (!answer.ok) {
      const reason = answer.text || `${file.name}: ${troubleOf(answer.status)}`;
      line.replaceChildren(el("span", { class: "badge critical" }, "Refused"), ` ${reason}`);
      continue;
    }
    const ids = JSON.parse(answer.text).jobs.map(encodeURIComponent);
    const page = ids.length > 1 ? `/compare?report=${ids[0]}` : `/jobs/${ids[0]}`;
    const ready = await appears(`/api/v1/jobs/${ids.at(-1)}`);
    line.replaceChildren(
      el("a", { href: page }, file.name),
      ready ? " is read." : " is stored, and waits to be analysed.",
    );
    if (ready && files.length === 1) location.assign(page);
  }
}

/**
 * An upload is acknowledged once it is stored, a moment before its jobs exist.
 * @param {string} url
 */
async function appears(url) {
  const deadline = performance.now() + UPLOAD_PATIENCE_MILLIS;
  while (performance.now() < deadline) {
    if ((await ask(url, { method: "HEAD" })).ok) return true;
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
  return false;
}
