// The lists of jobs and nodes: search as you type, and the jobs that are ticked for a comparison.

const TICKS_KEY = "pinwatch-ticks";

/** @param {LiveUpdates} live */
function startSearch(live) {
  const search = /** @type {HTMLInputElement} */ (all("#search input")[0]);
  search.addEventListener("input", () => {
    const url = new URL(location.href);
    for (const name of ["offset", "after", "cluster"]) url.searchParams.delete(name);
    if (search.value) url.searchParams.set("q", search.value);
    else url.searchParams.delete("q");
    history.replaceState(null, "", url);
    live.refreshSoon();
  });
}

/**
 * The ticked runs' ids. The tab keeps them, since their rows come and go.
 * @returns {string[]}
 */
function ticks() {
  return JSON.parse(sessionStorage.getItem(TICKS_KEY) ?? "[]");
}

/** @param {string[]} ids */
function setTicks(ids) {
  sessionStorage.setItem(TICKS_KEY, JSON.stringify(ids));
  showTicks();
}

function showTicks() {
  const form = document.getElementById("ticks")?.closest("form");
  if (!form) return;
  const ids = ticks();
  for (const box of /** @type {HTMLInputElement[]} */ (all("[name=job]")))
    box.checked = ids.includes(box.value);
  const most = Number(form.dataset.most);
  const compare = all("#compare")[0];
  compare.toggleAttribute("disabled", ids.length < 2 || ids.length > most);
  compare.textContent =
    ids.length > most
      ? `Tick at most ${most} jobs`
      : (["Tick jobs to compare them", "Tick one more job"][ids.length] ??
        `Compare ${ids.length} ticked jobs`);
  all("#untick")[0].hidden = ids.length === 0;
}

function startTicks() {
  const form = all("#jobs")[0];
  form.addEventListener("change", (event) => {
    const box = /** @type {HTMLInputElement} */ (event.target);
    const others = ticks().filter((id) => id !== box.value);
    setTicks(box.checked ? [...others, box.value] : others);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(`/compare?${new URLSearchParams(ticks().map((id) => ["job", id]))}`);
  });
  all("#untick")[0].addEventListener("click", () => setTicks([]));
  addEventListener("pageshow", showTicks);
}
