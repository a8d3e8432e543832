// Shows the topics, and one problem at a time. Each part is settled before the next appears.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const HEADINGS = { correct: "✓ Correct", incorrect: "✗ Not right yet", unreadable: "Could not be read", blank: "" };
const [FIRST_TRY, LATER, SHOWN] = "FLS";

const links = [...document.querySelectorAll(".topics a")];
const progress = openProgress(document.body.dataset, links.map((link) => link.dataset.key), warn);
// { topic, variant, results: a letter for each part settled, missed: whether the open part has had a wrong answer }
let work = progress.resumed;
let problem;

function warn(message) {
  Object.assign($("#notice"), { textContent: message, hidden: !message });
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// A pack is two lines of JSON: every text once, then the variants with a number in place of each text.
async function variantsOf(topic) {
  const bytes = Uint8Array.from(atob($(`#pack-${topic}`).textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [first, second] = (await new Response(stream).text()).split("\n");
  const texts = JSON.parse(first);
  return JSON.parse(second, (_, value) => (typeof value === "number" ? texts[value] : value));
}

const percentText = (percent) => `${Math.floor(percent)}%`;
const isFinished = () => work.results.length === problem.parts.length;

function showScores() {
  $("#score").textContent = percentText(progress.score());
  $("#overall").value = progress.score();
  for (const link of links) {
    const { best, finished } = progress.standing(link.dataset.key);
    $("progress", link).value = best;
    $(".standing", link).textContent = best === 100 ? "✓ 100%" : best || finished ? `Best ${percentText(best)}` : "";
  }
}

function save() {
  const earned = problem.parts.filter((_, index) => work.results[index] === FIRST_TRY);
  progress.record(work, 100 * earned.reduce((sum, part) => sum + Number(part.share), 0), isFinished());
  showScores();
}

async function route({ another = false, moveFocus = true } = {}) {
  const address = location.hash;
  const link = links.length === 1 ? links[0] : links.find((link) => link.hash === address);
  if (link) {
    const topic = link.dataset.key;
    const variants = await variantsOf(topic);
    if (address !== location.hash) return;
    if (another || work?.topic !== topic) {
      // Students start at different variants, and see them all before any comes round again.
      const latest = progress.standing(topic).variant ?? Math.floor(Math.random() * variants.length);
      work = { topic, variant: (latest + 1) % variants.length, results: "", missed: false };
    }
    problem = variants[work.variant];
    showProblem($("b", link).textContent);
  }
  $("#menu").hidden = Boolean(link);
  $("#problem").hidden = !link;
  if (moveFocus) {
    scrollTo(0, 0);
    (link ? $("#problem h2") : (links.find((link) => link.dataset.key === work?.topic) ?? $("#menu"))).focus();
  }
}

function showProblem(title) {
  $("#title").textContent = title;
  $("#statement").innerHTML = problem.statement;
  $("#parts").replaceChildren();
  [...work.results].forEach((result, index) => new PartView(problem.parts[index]).close(result));
  showNext();
}

// Adds the next part or the ending, and gives what should take the focus there.
function showNext() {
  save();
  const count = problem.parts.length;
  $("#ending").hidden = !isFinished();
  $("#place").textContent = isFinished() ? "Finished" : `Part ${work.results.length + 1} of ${count}`;
  if (!isFinished()) return $("input", new PartView(problem.parts[work.results.length]).form);
  const right = [...work.results].filter((result) => result === FIRST_TRY).length;
  $("#closing").innerHTML = problem.closing;
  $("#result").textContent =
    right === count ? "Every part right first time. Well done!" : `${right} of ${count} parts right first time.`;
  return $("#result");
}

class PartView {
  constructor(part) {
    const view = $("#part").content.cloneNode(true);
    Object.assign(this, { part, row: $(".part", view), form: $("form", view) });
    $(".lead", view).innerHTML = part.lead;
    $("h3", view).textContent = part.letter;
    $(".fields", view).innerHTML = part.fields;
    $(".hint", view).insertAdjacentHTML("beforeend", part.hint);
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (!this.closed) this.check();
    };
    this.find(".ask-hint").onclick = () => this.showHint();
    this.find(".ask-solution").onclick = () => this.showSolution();
    $("#parts").append(view);
  }

  find(selector) {
    return $(selector, this.row);
  }

  check() {
    const { verdict, mistakes, feedback } = Marking.mark(this.part, new FormData(this.form).getAll(this.part.letter).join(""));
    this.showVerdict(verdict, mistakes, feedback || (verdict === "incorrect" ? "Try again, or take a hint." : ""));
    $("#announcer").textContent = `Part ${this.part.letter}: ${this.find(".verdict").textContent}`;
    if (verdict === "correct") {
      this.settle(work.missed ? LATER : FIRST_TRY).focus();
    } else if (verdict === "incorrect") {
      work.missed = true;
      save();
    }
    if (verdict !== "correct") this.find(".actions").scrollIntoView({ block: "nearest" });
  }

  showVerdict(verdict, mistakes = [], feedback = "") {
    const heading = element("p");
    heading.append(element("b", { textContent: HEADINGS[verdict] }), " ");
    for (const name of new Set(mistakes)) {
      heading.append(element("small", { className: "mistake", textContent: name.replaceAll("-", " ") }), " ");
    }
    const box = Object.assign(this.find(".verdict"), { className: `marked verdict ${verdict}`, hidden: false });
    box.replaceChildren(heading, element("p", { innerHTML: feedback }));
  }

  showHint() {
    Object.assign(this.find(".hint"), { hidden: false }).focus();
    this.find(".ask-hint").hidden = true;
  }

  // A step at a time while the part is open, so that the student can take over. All at once afterwards.
  showSolution() {
    const box = Object.assign(this.find(".solution"), { hidden: false });
    const button = this.find(".ask-solution");
    this.steps ??= [...this.part.steps.slice(0, -1), (this.part.steps.at(-1) ?? "") + this.part.key];
    const step = element("div", { innerHTML: this.steps.splice(0, this.closed ? Infinity : 1).join(""), tabIndex: -1 });
    box.append(step);
    this.find(".hint").hidden = this.find(".ask-hint").hidden = true;
    if (this.steps.length) {
      box.append(Object.assign(button, { textContent: "Next step" }));
      work.missed = true;
      save();
    } else {
      button.hidden = true;
      if (!this.closed) this.settle(SHOWN);
    }
    step.focus();
    (this.steps.length ? button : step).scrollIntoView({ block: "nearest" });
  }

  settle(result) {
    this.close(result, result !== SHOWN);
    Object.assign(work, { results: work.results + result, missed: false });
    const next = showNext();
    (next.closest(".part") ?? next).scrollIntoView({ block: "nearest" });
    return next;
  }

  close(result, keepTyped = false) {
    this.closed = true;
    this.row.classList.add(result === SHOWN ? "blank" : "correct");
    for (const selector of [".check", ".ask-hint", ".hint"]) this.find(selector).hidden = true;
    this.find(".ask-solution").textContent = "Show working";
    for (const input of this.form.querySelectorAll("input")) {
      if (this.part.choices) {
        Object.assign(input, { checked: this.part.answer.split(", ").includes(input.value), disabled: true });
      } else {
        Object.assign(input, { value: keepTyped ? input.value : this.part.answer, readOnly: true });
      }
    }
    if (result === SHOWN) this.find(".verdict").hidden = true;
    else if (!keepTyped) this.showVerdict("correct");
  }
}

for (const button of document.querySelectorAll(".another")) button.onclick = () => route({ another: true });
addEventListener("hashchange", () => route());
showScores();
if (window.DecompressionStream) route({ moveFocus: false });
else warn("This browser is too old to open these problems. Please use a newer one.");
