// Keeps a served page current: fetches it again, and changes in place only what differs.

const REFRESH_MILLIS = 2000;

/** A page that is slow to make or draw rests this many times as long as that took. */
const REST_FACTOR = 10;
const LONGEST_REST_MILLIS = 30000;

/** A server that hangs leaves the request open, so the page says so before that fails. */
const OVERDUE_MILLIS = 4000;

class LiveUpdates {
  paused = false;
  /** Why the last update failed. @type {string | undefined} */
  trouble;
  timer = 0;
  /** Counts requests, so that a slow answer never replaces a newer one. */
  latest = 0;
  main = all("main")[0];
  status = all("#status")[0];
  pause = all("#pause")[0];

  /**
   * @param {() => Promise<void>} draw
   * @param {SessionWatch} session
   */
  constructor(draw, session) {
    this.session = session;
    this.draw = draw;
    keepToTheseRuns();
    this.pause.addEventListener("click", () => {
      this.paused = !this.paused;
      this.pause.textContent = this.paused ? "Resume" : "Pause";
      this.latest++;
      this.schedule(0);
    });
    document.addEventListener("visibilitychange", () => this.schedule(0, this.trouble));
    addEventListener("nodechosen", (event) => this.load(/** @type {CustomEvent} */ (event).detail));
    this.schedule(Math.max(REFRESH_MILLIS, performance.now()));
  }

  /**
   * The page of a large job holds only some nodes' threads, and always those of the one in its address.
   * @param {RunNode} node
   */
  load(node) {
    const url = new URL(location.href);
    url.searchParams.set("node", nodeLabel(node));
    history.replaceState(null, "", url);
    this.latest++;
    this.schedule(REFRESH_MILLIS);
    if (!isLoaded(node)) this.refreshSoon();
  }

  /** Soon, and not at once, since more keys may follow. */
  refreshSoon() {
    clearTimeout(this.timer);
    this.latest++;
    this.timer = setTimeout(() => this.refresh(), 150);
  }

  /** @param {string} [trouble] */
  showStatus(trouble) {
    this.trouble = trouble;
    const live = "live" in this.main.dataset;
    const text = trouble ?? (!live ? "" : this.paused ? "Paused" : "Live");
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = trouble ? "badge warning" : "hint";
    this.pause.hidden = !live || this.session.ended;
  }

  /** @type {(millis: number, trouble?: string) => void} */
  schedule(millis, trouble) {
    this.showStatus(trouble);
    const live = "live" in this.main.dataset;
    clearTimeout(this.timer);
    // A node's threads are asked for until they come, also for a job that has ended.
    if (((live && !this.paused) || trouble) && !document.hidden)
      this.timer = setTimeout(() => this.refresh(), millis);
  }

  async refresh() {
    if (this.session.ended) return;
    const started = performance.now();
    const request = ++this.latest;
    const overdue = setTimeout(() => {
      if (request === this.latest) this.showStatus(`Out of date: ${troubleOf(0)}`);
    }, OVERDUE_MILLIS);
    const answer = await ask(location.href);
    clearTimeout(overdue);
    if (answer.status === 401) this.session.expire();
    if (request !== this.latest || this.session.ended) return;
    const fresh =
      answer.ok && new DOMParser().parseFromString(answer.text, "text/html").querySelector("main");
    if (fresh) {
      const focused = document.activeElement;
      morphNode(this.main, fresh);
      if (focused instanceof HTMLElement && focused !== document.activeElement)
        focused.focus({ preventScroll: true });
      await this.draw();
    }
    const rest = clamp(
      (performance.now() - started) * REST_FACTOR,
      REFRESH_MILLIS,
      LONGEST_REST_MILLIS,
    );
    this.schedule(rest, fresh ? undefined : `Out of date: ${troubleOf(answer.status)}`);
  }
}

/** A later run may take over a job's id, so the address changes to the ids that stay with the runs. */
function keepToTheseRuns() {
  const address = all("#address")[0]?.getAttribute("value");
  if (!address) return;
  const url = new URL(address, location.href);
  for (const [name, value] of new URL(location.href).searchParams)
    if (name !== "job" && name !== "report") url.searchParams.set(name, value);
  url.hash = location.hash;
  history.replaceState(null, "", url);
}

/**
 * The status is 0 when no answer came.
 * @type {(url: string, options?: RequestInit) => Promise<{ok: boolean, status: number, text: string}>}
 */
async function ask(url, options) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(120000), ...options });
    return { ok: response.ok, status: response.status, text: await response.text() };
  } catch {
    return { ok: false, status: 0, text: "" };
  }
}

/** @type {(status: number) => string} */
function troubleOf(status) {
  /** @type {Record<number, string>} */
  const reasons = {
    0: "the server does not answer",
    401: "log in again",
    403: "your log-in does not allow this",
    404: "the job is no longer kept",
    503: "the server is not ready",
  };
  return reasons[status] ?? `the server answered ${status}`;
}
