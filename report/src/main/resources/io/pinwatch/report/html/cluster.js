// The list of jobs: search as you type, and comparison.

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
}
