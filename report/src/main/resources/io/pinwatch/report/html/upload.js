// Uploads what is chosen, dropped or pasted. Files that come together go in one request, so that
// the server can join the pages, or the ranks, of one run.

const UPLOAD_PATIENCE_MILLIS = 60000;
const UPLOAD_MIB = 64;

/** A result directory is large, and only these files hold tables. ResultDirectory picks among them. */
const RESULT_FILE = /^((topology|lstopo_\w+|\w+regions)\.html|lprof_(categorization|CPUs)\.csv)$/i;

function startUploads() {
  const chooser = /** @type {HTMLInputElement} */ (all("#upload input")[0]);
  all("#upload button")[0].addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    void upload(Array.from(chooser.files ?? []));
    chooser.value = "";
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
}

/** @type {(event: Event, data: DataTransfer | null) => void} */
function receive(event, data) {
  const items = Array.from(data?.items ?? []).filter((item) => item.kind === "file");
  const text = data?.getData("text/plain") ?? "";
  // A word is meant for the search field.
  const isReport = text.trim().includes("\n") || text.startsWith("{");
  if (!isReport && items.length === 0) return;
  event.preventDefault();
  // A spreadsheet also offers a picture of the cells that were copied.
  if (isReport && items.every((item) => item.type.startsWith("image/")))
    void upload([new File([text], "pasted text")]);
  else
    Promise.all(items.map(filesOf)).then(
      (files) => upload(files.flat()),
      (error) => refuse(error.message),
    );
}

/** @type {(item: DataTransferItem) => Promise<File[]>} */
async function filesOf(item) {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return [/** @type {File} */ (item.getAsFile())];
  const files = await resultFiles(entry).catch((error) => {
    throw new Error(`${entry.name}: the browser cannot read this folder: ${error.message}`);
  });
  if (files.length === 0)
    throw new Error(
      `${entry.name}: holds no MAQAO results (topology.html or lprof_categorization.csv)`,
    );
  return files;
}

/**
 * Each file is named by its path, which starts with the dropped folder.
 * @type {(entry: FileSystemEntry) => Promise<File[]>}
 */
async function resultFiles(entry) {
  if (entry.isFile) {
    if (!RESULT_FILE.test(entry.name)) return [];
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await resultFiles(child)));
  }
}

/** @param {File[]} files */
async function upload(files) {
  if (files.length === 0) return;
  const names = Array.from(new Set(files.map((file) => file.name.split("/")[0])));
  const title = names.length > 3 ? `${names[0]} and ${names.length - 1} others` : names.join(", ");
  if (files.reduce((bytes, file) => bytes + file.size, 0) > UPLOAD_MIB * 2 ** 20)
    return refuse(`${title}: an upload may have at most ${UPLOAD_MIB} MiB; use pinwatch send`);
  tellOfUpload(`Sending ${title}…`);
  const form = new FormData();
  files.forEach((file) => form.append("file", file));
  const answer = await ask(`/api/v1/reports?name=${encodeURIComponent(files[0].name)}`, {
    method: "POST",
    body: files.length > 1 ? form : files[0],
  });
  if (!answer.ok) {
    const named = names.some((name) => answer.text.startsWith(name));
    const ours = [400, 413].includes(answer.status) && answer.text;
    return refuse(named ? answer.text : `${title}: ${ours || troubleOf(answer.status)}`);
  }
  const ids = JSON.parse(answer.text).jobs.map(encodeURIComponent);
  const page = ids.length > 1 ? `/compare?report=${ids[0]}` : `/jobs/${ids[0]}`;
  if (await appears(`/api/v1/jobs/${ids.at(-1)}`)) location.assign(page);
  else tellOfUpload(el("a", { href: page }, title), " is stored, and waits to be analysed.");
}

/** @param {string} reason */
function refuse(reason) {
  tellOfUpload(el("span", { class: "badge critical" }, "Refused"), ` ${reason}`);
}

/** @param {...Child} parts */
function tellOfUpload(...parts) {
  all("#uploads")[0].replaceChildren(el("p", { class: "note" }, parts));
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
