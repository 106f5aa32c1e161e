// Conveniences only: the page reads fully without this script.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s-]+/g, " ");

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
  const terms = folded(byId("search").value).match(/\S+( \d+(?!\S))?/g) ?? [];
  const found = (words, term) =>
    words.split(term).slice(1).some((rest) => !(/ \d+$/.test(term) && /^\d/.test(rest)));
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
  const target = document.querySelector(":target");
  if (!target) return;
  if (target.closest("[hidden]")) clearFilter();
  if (target.matches(".claim")) target.querySelector("details").open = true;
  target.scrollIntoView();
}

for (const event of ["load", "hashchange"]) addEventListener(event, reveal);
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.getAttribute("href") === location.hash) reveal();
});

// Pointing at a box of the proof graph picks out all that it rests on

for (const box of all(".box")) {
  const graph = box.ownerSVGElement;
  const trace = () => {
    const arrows = all(".arrow", graph);
    const under = new Set([box.dataset.statement]);
    for (const name of under) {
      for (const { dataset } of arrows) if (dataset.target === name) under.add(dataset.source);
    }
    for (const each of all(".box, .arrow", graph)) {
      each.classList.toggle("dim", !under.has(each.dataset.statement ?? each.dataset.target));
    }
  };
  const restore = () => all(".dim", graph).forEach((each) => each.classList.remove("dim"));
  for (const event of ["mouseenter", "focusin"]) box.addEventListener(event, trace);
  for (const event of ["mouseleave", "focusout"]) box.addEventListener(event, restore);
}

for (const frame of all(".graph .wide")) {
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
}

// Light and dark

byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
});
