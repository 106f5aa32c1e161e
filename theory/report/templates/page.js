// Conveniences only: the page reads fully without this script.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const SHORT = {
  thm: "theorem", lem: "lemma", prop: "proposition", cor: "corollary", def: "definition",
  eq: "equation", eqn: "equation", fig: "figure", ass: "assumption", asm: "assumption",
};
const NUMBERED = [...Object.values(SHORT), ...Object.keys(SHORT)].join("|");
// One spelling for "Thm. 4" and "theorem4", and for "-isation" and "-ization".
const folded = (text) =>
  text.normalize("NFKC").toLowerCase().replace(/[\s-]+/g, " ")
    .replace(RegExp(`\\b(${NUMBERED})\\.? ?\\(?(([a-z]\\.?)?\\d[\\d.]*)\\)?`, "g"), (_, name, number) => `${SHORT[name] ?? name} ${number}`)
    .replace(/([iy])z(?=[aei])/g, "$1s");

// Filter and search

const form = byId("filter");
const claims = all(".claim").map((element) => ({
  element,
  words: folded(`${element.dataset.words} ${element.querySelector("summary").textContent}`),
}));

function filter() {
  const verdicts = all("[name=verdict]:checked", form).map((box) => box.value);
  const basis = byId("basis").value;
  // A number stays with the word before it, so that "lemma 3" finds neither Lemma 13 nor Lemma 31.
  const terms = folded(byId("search").value).match(/\S+( ([a-z]\.?)?\d+(\.\d+)*(?!\S))?/g) ?? [];
  const found = (words, term) =>
    words.split(term).slice(1).some((rest) => !(/[ .]\d+$/.test(term) && /^\d/.test(rest)));
  for (const { element, words } of claims) {
    element.hidden = !(
      (!verdicts.length || verdicts.includes(element.dataset.verdict)) &&
      (!basis || basis === element.dataset.basis) &&
      terms.every((term) => found(words, term))
    );
  }
  for (const holder of all(".listing, .group, .chapter, #figures")) {
    holder.hidden = !holder.querySelector(".claim:not([hidden])");
  }
  const active = verdicts.length || basis || terms.length;
  const shown = claims.filter(({ element }) => !element.hidden).length;
  byId("shown").textContent = active ? `${shown} of ${claims.length}` : "";
  byId("clear").hidden = !active;
}

// The address holds the filter, so that a link which is copied or opened in a new tab has it too.
function address() {
  const chosen = [...new FormData(form)].filter(([, value]) => value);
  return `${location.pathname}${chosen.length ? "?" : ""}${new URLSearchParams(chosen)}${location.hash}`;
}

function filterAsAddressed() {
  const given = new URLSearchParams(location.search);
  for (const control of all("input, select", form)) {
    if (control.type === "checkbox") control.checked = given.getAll(control.name).includes(control.value);
    else control.value = given.get(control.name) ?? "";
  }
  filter();
}

function clearFilter() {
  form.reset();
  filter();
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  filter();
  // The list may have shrunk away from under the reader.
  if (byId("claims").getBoundingClientRect().top < 0) byId("claims").scrollIntoView();
});
byId("clear").addEventListener("click", clearFilter);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
});

// A link opens its claim, even one that the filter hides

function reveal() {
  const target = byId(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  if (target.closest("[hidden]")) clearFilter();
  if (target.matches(".claim")) target.querySelector("details").open = true;
  target.scrollIntoView();
}

// Each entry of the history keeps its filter, its open claims and its place, for Back and Reload

const controls = all("input, select", form);
const folds = all("details");
const valueOf = (control) => (control.type === "checkbox" ? "checked" : "value");
let arrivedAt;

let pending;

// Opening everything toggles hundreds of folds, and a browser limits how often history may change.
function rememberSoon() {
  clearTimeout(pending);
  pending = setTimeout(remember);
}

function remember() {
  // A scroll can end between a click and its hashchange, and would give the new entry the old state.
  if (location.hash !== arrivedAt) return;
  history.replaceState({
    page: document.lastModified,
    filter: controls.map((control) => control[valueOf(control)]),
    open: folds.map((fold) => fold.open),
    top: scrollY,
  }, "", address());
}

function arrive() {
  const { state } = history;
  arrivedAt = location.hash;
  if (state?.page === document.lastModified) {
    controls.forEach((control, index) => (control[valueOf(control)] = state.filter[index]));
    folds.forEach((fold, index) => (fold.open = state.open[index]));
    filter();
    scrollTo(0, state.top);
  } else {
    filterAsAddressed();
    reveal();
    remember();
  }
}

history.scrollRestoration = "manual";
addEventListener("pageshow", () => {
  arrive();
  for (const event of ["input", "toggle", "scrollend", "beforeunload"]) {
    addEventListener(event, event === "toggle" ? rememberSoon : remember, { capture: event === "toggle" });
  }
});
// Back to another filter changes more than the hash, and then only the second of these fires.
for (const event of ["hashchange", "popstate"]) addEventListener(event, arrive);
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.getAttribute("href") === location.hash) reveal();
  remember();
});

// Everything opens at once, for printing

byId("unfold").addEventListener("click", ({ target }) => {
  const opens = target.textContent === "Open all";
  for (const fold of folds) fold.open = opens;
  target.textContent = opens ? "Close all" : "Open all";
});

// A command can be copied

for (const command of all(".command")) {
  const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
  command.after(button);
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(command);
    const isDone = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    button.textContent = isDone ? "Copied" : "Selected: press Ctrl+C";
  });
}

// Pointing at a box of the proof graph picks out all that it rests on

function trace({ target }) {
  for (const each of all(".dim")) each.classList.remove("dim");
  const box = target.closest(".box");
  if (!box) return;
  const arrows = all(".arrow", box.ownerSVGElement);
  const under = new Set([box.dataset.node]);
  for (const name of under) {
    for (const { dataset } of arrows) if (dataset.target === name) under.add(dataset.source);
  }
  for (const each of all(".box, .arrow", box.ownerSVGElement)) {
    each.classList.toggle("dim", !under.has(each.dataset.node ?? each.dataset.target));
  }
}

// Not on the boxes: a listener for focus would make each a second stop for the keyboard.
for (const event of ["mouseover", "focusin"]) document.addEventListener(event, trace);

for (const frame of all(".graph .wide")) {
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
}

// Light and dark

const { dataset: root } = document.documentElement;

function stored(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed page has no storage, and then only forgets the choice.
  }
}

stored((storage) => storage.lemmacheckTheme && (root.theme = storage.lemmacheckTheme));
byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.theme = (root.theme ?? system) === "dark" ? "light" : "dark";
  stored((storage) => (storage.lemmacheckTheme = root.theme));
});
