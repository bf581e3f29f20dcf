// The list of jobs: search as you type, and comparison.

/** @param {LiveUpdates} live */
function startCluster(live) {
  const search = /** @type {HTMLInputElement} */ (all("#search input")[0]);
  search.addEventListener("input", () => {
    const url = new URL(location.href);
    url.searchParams.delete("offset");
    if (search.value) url.searchParams.set("q", search.value);
    else url.searchParams.delete("q");
    history.replaceState(null, "", url);
    live.refreshSoon();
  });

  const offerComparison = () =>
    all("#compare")[0].toggleAttribute("disabled", all("[name=job]:checked").length < 2);
  document.addEventListener("change", offerComparison);
  addEventListener("pageshow", offerComparison);
}
