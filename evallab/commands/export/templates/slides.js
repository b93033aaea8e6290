"use strict";
const SMALLEST_PERCENT = 80; // 22-pixel text. A slide that is still too full scrolls.
const slides = [...document.querySelectorAll(".slide")];
const notes = document.getElementById("notes");
let current = 0;
let step = 0;
let notesWindow = null;

const cellsOf = (index) => [...slides[index].querySelectorAll(".cell")];
const lastStep = (index) => Number(cellsOf(index).at(-1)?.dataset.step ?? 0);
const clamp = (value, most) => Math.max(0, Math.min(value, most));

function fit(slide) {
  const content = slide.querySelector(".content");
  const largest = content.querySelector(".figure, .ev-box, h1") ? 100 : 116;
  for (let percent = largest; percent >= SMALLEST_PERCENT; percent -= 2) {
    content.style.setProperty("--fit", percent / 100);
    const tooTall = content.scrollHeight > content.clientHeight;
    if (!tooTall && content.scrollWidth <= content.clientWidth) return;
  }
}

function scaleToWindow() {
  document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
}

function show(index, wantedStep = 0) {
  current = clamp(index, slides.length - 1);
  step = clamp(wantedStep, lastStep(current));
  slides.forEach((slide, n) => slide.classList.toggle("current", n === current));
  for (const cell of cellsOf(current)) cell.classList.toggle("to-come", cell.dataset.step > step);
  history.replaceState(null, "", `#${current + 1}${step ? `.${step}` : ""}`);
  showNotes();
}

function showNotes() {
  const written = slides[current].querySelector("aside").innerHTML;
  notes.innerHTML = written || "<p>This slide has no notes.</p>";
  if (notesWindow && !notesWindow.closed) {
    const glyphs = document.querySelector("body > svg")?.outerHTML ?? "";
    const place = `<h3>Slide ${current + 1} of ${slides.length}</h3>`;
    notesWindow.document.body.innerHTML = glyphs + place + notes.innerHTML;
  }
}

function openNotesWindow() {
  notesWindow = window.open("", "notes", "width=640,height=420");
  if (!notesWindow) return;
  notesWindow.document.title = `Notes: ${document.title}`;
  notesWindow.document.body.style.font = "22px/1.4 system-ui, sans-serif";
  notesWindow.document.onkeydown = onKey;
  showNotes();
}

function next() {
  if (step < lastStep(current)) show(current, step + 1);
  else if (current < slides.length - 1) show(current + 1);
}

function back() {
  if (step > 0) show(current, step - 1);
  else if (current > 0) show(current - 1, Infinity);
}

function followAddress() {
  const [number, wantedStep] = location.hash.slice(1).split(".").map((part) => parseInt(part));
  show((number || 1) - 1, wantedStep || 0);
}

const KEYS = {
  arrowright: next,
  arrowdown: next,
  pagedown: next,
  arrowleft: back,
  arrowup: back,
  pageup: back,
  " ": (event) => (event.shiftKey ? back() : next()),
  home: () => show(0),
  end: () => show(slides.length - 1),
  n: () => (notes.hidden = !notes.hidden),
  s: openNotesWindow,
  f: () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
};

function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
}

addEventListener("keydown", onKey);
addEventListener("click", (event) => {
  if (event.target.closest("a, summary, #notes") || String(getSelection())) return;
  if (event.clientX < innerWidth / 4) back();
  else next();
});
addEventListener("toggle", () => fit(slides[current]), true);
addEventListener("hashchange", followAddress);
addEventListener("resize", scaleToWindow);
addEventListener("load", () => slides.forEach(fit));
scaleToWindow();
followAddress();
