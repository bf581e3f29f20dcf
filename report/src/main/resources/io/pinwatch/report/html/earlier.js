// Adds a job's earlier runs to its page. They come apart, since only they need the database.

const EARLIER_REFRESH_MILLIS = 5000;

/** @param {HTMLElement} host */
async function showEarlierRuns(host) {
  if (!host.isConnected) return;
  if (!document.hidden) {
    const answer = await ask(host.dataset.source ?? "");
    if (answer.ok) {
      const page = new DOMParser().parseFromString(answer.text, "text/html");
      morph(host, all("#earlier-runs", page));
      if (!page.querySelector("main[data-live]")) return;
    } else if (!host.querySelector("section")) {
      morph(host, [el("p", { class: "note" }, "Earlier runs cannot be looked up for now.")]);
    }
  }
  setTimeout(() => showEarlierRuns(host), EARLIER_REFRESH_MILLIS);
}
