// Says who is logged in, and takes the jobs off the page when that log-in ends.

const SESSION_RETRY_MILLIS = 5000;

class SessionWatch {
  ended = false;
  /** The server's first answer, to notice when another person has logged in. @type {string | undefined} */
  known;
  tabs = new BroadcastChannel("pinwatch-logout");

  constructor() {
    const loggedOut = () => this.end("You are logged out");
    this.tabs.addEventListener("message", loggedOut);
    all("#logout")[0]
      .closest("form")
      ?.addEventListener("submit", () => {
        this.tabs.postMessage("logout");
        // Back may bring this page out of the browser's memory.
        loggedOut();
      });
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
    void this.check();
  }

  async check() {
    if (this.ended) return;
    const answer = await ask("/api/v1/session");
    if (answer.status === 401) return this.expire();
    if (!answer.ok || this.ended) return;
    if ((this.known ??= answer.text) !== answer.text) {
      this.end("Another person has logged in");
      return location.reload();
    }
    const { user, sees_all: seesAll } = JSON.parse(answer.text);
    all("#to-nodes")[0].hidden = !seesAll;
    all("#viewer")[0].textContent =
      user === undefined
        ? "Logged in with a token"
        : `Logged in as ${user}${seesAll ? " (operator)" : ""}`;
  }

  /** The page returns by itself after a log-in in another tab, or once the provider is back. */
  expire() {
    if (this.ended) return;
    this.end("Your log-in has ended");
    const retry = async () => {
      if (!document.hidden && (await ask("/api/v1/session")).ok) location.reload();
      else setTimeout(retry, SESSION_RETRY_MILLIS);
    };
    setTimeout(retry, SESSION_RETRY_MILLIS);
  }

  /** @param {string} title */
  end(title) {
    this.ended = true;
    sessionStorage.removeItem(TICKS_KEY);
    document.title = `${title} · Pinwatch`;
    for (const element of all("#viewer, #status, #pause, #logout")) element.hidden = true;
    for (const element of all("body > :not(header)")) element.remove();
    const again = el("a", { href: location.pathname + location.search }, "Log in again");
    again.addEventListener("click", (event) => {
      // A link to the page's own address would not load it if that has a fragment.
      event.preventDefault();
      location.reload();
    });
    document.body.append(
      el("main", {}, el("div", { class: "heading" }, el("h1", {}, title)), el("p", {}, again)),
    );
  }
}
