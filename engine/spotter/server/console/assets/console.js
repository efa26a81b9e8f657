// Every page works without this script. It saves page loads, and keeps pages current.
//
//   [data-live]     is replaced when the server's version of it changes
//   [data-load]     is fetched from that address once the page shows
//   [data-dialog]   is a link whose [data-sheet] opens in the dialog
//   [data-fetch]    is a form that is sent in the background
//   [data-filters]  is a form that the page follows as it changes
//   [data-narrows]  is a box that narrows the choices beside it

const POLL_MS = 10_000;
const NOTICE_MS = 8_000;
const TYPING_MS = 200;
const AIMING_MS = 1_500;

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const dialog = one("dialog");
const notices = one("#notices");
const served = new Map(all("[data-live]").map((part) => [part.id, part.outerHTML]));
let latestRefresh = 0;
let pointedAt = -Infinity;
let noticeTimer, typingTimer, outOfDate;

/** Gives the page that answers, or where to go next. Throws what the user should be told. */
async function ask(url, { purpose = "page", ...options } = {}) {
  let response, text;
  try {
    const signal = AbortSignal.timeout(120_000);
    response = await fetch(url, { ...options, signal, headers: { "Spotter-Fetch": purpose } });
    text = await response.text();
  } catch {
    throw new Error("The server did not answer. Check your connection, and try again.");
  }
  const next = response.headers.get("Location");
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok && !one("[data-sheet]", page)) {
    const lines = all("[data-failure] > *", page).map((line) => line.textContent.replace(/\.?$/, "."));
    throw new Error(lines.join(" ") || `The server answered ${response.status}. Try again in a moment.`);
  }
  return { page, next };
}

function element(className, text) {
  return Object.assign(document.createElement("div"), { className, textContent: text });
}

function tell(notice, { lasting = false } = {}) {
  clearTimeout(noticeTimer);
  outOfDate = lasting;
  notices.replaceChildren(...(notice ? [notice] : []));
  const fade = () => (notices.matches(":hover, :focus-within") ? tellLonger() : tell(null));
  const tellLonger = () => (noticeTimer = setTimeout(fade, NOTICE_MS));
  if (notice && !lasting) tellLonger();
}

function complain(error) {
  if (!dialog.open) return tell(element("notice", error.message));
  const alert = Object.assign(element("alert bad", error.message), { role: "alert" });
  one(".alert", dialog)?.remove();
  one("h1", dialog).after(alert);
}

/** Nothing moves under someone who is about to click, is filling in a form, or selects text. */
function isBusy() {
  return dialog.open || performance.now() - pointedAt < AIMING_MS || !getSelection().isCollapsed;
}

async function refresh(purpose) {
  const turn = ++latestRefresh;
  const { page } = await ask(location.href, { purpose });
  if (turn !== latestRefresh || (purpose === "poll" && isBusy())) return;
  const focused = document.activeElement;
  const place = all("[data-row]").indexOf(focused.closest("[data-row]"));
  for (const part of all("[data-live]", page)) {
    if (served.get(part.id) !== part.outerHTML) document.getElementById(part.id)?.replaceWith(part);
    served.set(part.id, part.outerHTML);
  }
  const notice = one("#notices > *", page);
  if (notice || outOfDate) tell(notice);
  if (!focused.isConnected) {
    // After the user closes an item, the next is one key away. One that closed by itself is not.
    const rows = purpose === "poll" || place < 0 ? [] : all("[data-row] [data-next]");
    const heir = document.getElementById(focused.dataset.then ?? focused.id) ?? rows[place] ?? rows.at(-1) ?? one("main");
    heir.focus({ preventScroll: true });
  }
}

async function poll() {
  if (document.hidden || isBusy() || one("[aria-busy]")) return;
  await refresh("poll").catch((error) =>
    tell(element("notice", `This page is not up to date. ${error.message}`), { lasting: true }),
  );
}

function ready(root) {
  for (const box of all("[data-narrows]", root)) box.hidden = false;
  const mistake = one("[aria-invalid]", root);
  const first = mistake ? (one("input:not([type=search])", mistake) ?? mistake) : one("[autofocus]", root);
  first?.closest("details")?.setAttribute("open", "");
  first?.focus();
  return first;
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const { page, next } = await ask(action, { method: "POST", body });
  if (next) {
    if (new URL(next, location).pathname !== location.pathname) return location.assign(next);
    dialog.close();
    dialog.replaceChildren();
    return refresh("page");
  }
  const sheet = one("[data-sheet]", page);
  if (!form.matches("[data-sheet]")) return open(sheet);
  form.replaceWith(sheet);
  if (!ready(sheet)) document.getElementById(button?.dataset.then ?? button?.id)?.focus();
}

function open(sheet) {
  dialog.replaceChildren(sheet);
  dialog.showModal();
  ready(sheet);
}

function follow(form) {
  const given = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", `?${new URLSearchParams(given)}`);
  return refresh("page").catch(complain);
}

async function load(part) {
  const waiting = Object.assign(one("[data-waiting]", part), { hidden: false });
  try {
    part.replaceWith((await ask(part.dataset.load, { purpose: "part" })).page.getElementById(part.id));
  } catch (error) {
    waiting.textContent = error.message;
  }
}

function signInByLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  const form = one("#sign-in-by-link");
  form.elements.token.value = token;
  form.submit();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-fetch], [data-filters]")) return;
  event.preventDefault();
  if (form.matches("[data-filters]")) return follow(form);
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await send(form, event.submitter).catch(complain);
  form.ariaBusy = null;
});

document.addEventListener("click", (event) => {
  // A double click, like a key that is held, would also close the item that moves into its place.
  if (event.detail > 1 && event.target.matches("[data-next]")) return event.preventDefault();
  if (dialog.open && event.target.closest("[data-cancel]")) {
    event.preventDefault();
    return dialog.close();
  }
  const link = event.target.closest("[data-dialog]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  ask(link.href, { purpose: "part" }).then(({ page }) => open(one("[data-sheet]", page)), complain);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-narrows]")) {
    const typed = target.value.toLowerCase();
    for (const choice of all(".choices label", target.parentElement)) {
      choice.hidden = !choice.textContent.toLowerCase().includes(typed);
    }
  } else if (target.form?.matches("[data-filters]")) {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(follow, target.type === "search" ? TYPING_MS : 0, target.form);
  } else {
    target.form?.setAttribute("data-changed", "");
  }
});

document.addEventListener("keydown", (event) => {
  const ignored = event.repeat ? "[data-narrows], [data-next]" : "[data-narrows]";
  if (event.key === "Enter" && event.target.matches(ignored)) event.preventDefault();
});
document.addEventListener("pointermove", () => (pointedAt = performance.now()));
addEventListener("hashchange", signInByLink);

signInByLink();
ready(document);
tell(notices.firstElementChild);
all("[data-load]").forEach(load);
if (document.body.matches("[data-keeps-current]")) {
  setInterval(poll, POLL_MS);
  document.addEventListener("visibilitychange", poll);
}
