// Starts a page, and draws what its data holds.

/** @type {Map<Element, RunView>} */
const runViews = new Map();

/** @type {Run[]} */
let pageRuns = [];

/** @type {(id: string) => any} */
function pageValue(id) {
  return JSON.parse(document.getElementById(id)?.getAttribute("value") ?? "null");
}

const scalingView = new ScalingView();

async function drawPage() {
  showTicks();
  all("#scaling").forEach((host) => scalingView.show(host, pageValue("points")));
  for (const cell of all("[data-bar]")) {
    cell.className = "bar";
    cell.style.setProperty("--bar", cell.dataset.bar ?? "");
  }
  if (document.getElementById("pinwatch.json")) {
    try {
      pageRuns = (await unpacked("pinwatch.json").json()).runs;
      drawChosenRun();
    } catch (error) {
      reportError(error);
      all(".heading")[0].after(
        el(
          "p",
          { class: "note", role: "alert" },
          `This browser could not draw the machine and the tables: ${error}`,
        ),
      );
    }
  }
}

function drawChosenRun() {
  const chosen = /** @type {HTMLInputElement | null} */ (
    document.querySelector("[name=run]:checked")
  );
  all("article.run").forEach((article, at) => {
    article.hidden = chosen !== null && Number(chosen.value) !== at;
    if (article.hidden) return;
    const view = runViews.get(article) ?? new RunView(article);
    runViews.set(article, view);
    view.show(pageRuns[at], pageValue("columns"));
  });
}

async function startPage() {
  startControls();
  document.addEventListener("change", (event) => hit(event, "[name=run]") && drawChosenRun());
  await drawPage();
  if (document.getElementById("status")) {
    const live = new LiveUpdates(drawPage, new SessionWatch());
    if (document.getElementById("search")) startSearch(live);
    if (document.getElementById("ticks")) startTicks();
    all("#earlier").forEach(showEarlierRuns);
    if (document.getElementById("upload")) startUploads();
  }
  document.body.classList.add("ready");
}

void startPage();
