"use strict";
// The server marks, counts and words everything. This only sends answers and shows what comes back.

const fieldsOf = (form) => [...form.querySelectorAll("input")];
const stateOf = (form) => form.querySelector("[data-used]").dataset;

function showState(form, restoreAnswer) {
  const { answer, left } = stateOf(form);
  const isFinal = left === "0";
  for (const field of fieldsOf(form)) {
    field.disabled = isFinal;
    if (!isFinal && !restoreAnswer) continue;
    if (field.type === "text") field.value = answer;
    else field.checked = answer.split(", ").includes(field.value);
  }
  form.querySelector(".send").hidden = isFinal;
}

function answerIn(form, button) {
  const part = form.dataset.part;
  const answer = new FormData(form).getAll(part).join(", ");
  return { part, answer, attempt: Number(stateOf(form).used) + 1, skip: button?.name === "skip" };
}

async function send(action, content) {
  const response = await fetch(`${location.pathname}/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(content),
    signal: AbortSignal.timeout(20000),
  });
  return (await response.json()).regions;
}

function showFailure(region) {
  region.querySelector(".notice")?.remove();
  const notice = document.createElement("p");
  notice.className = "marked notice";
  notice.setAttribute("role", "alert");
  notice.textContent = "The server did not confirm this. Try again: a repeat never uses another try.";
  region.prepend(notice);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.hasAttribute("aria-busy")) return;
  const parts = [...form.closest("section").querySelectorAll(".part")];
  const status = form.querySelector(".status");
  form.setAttribute("aria-busy", "true");
  try {
    const regions = await (status
      ? send("answer", answerIn(form, event.submitter))
      : send("solution", { problem: Number(form.dataset.problem) }));
    const hasMovedOn = !form.contains(document.activeElement) && document.activeElement !== document.body;
    for (const [id, html] of Object.entries(regions)) document.getElementById(id).innerHTML = html;
    for (const part of parts) showState(part, false);
    // Focus reads the result aloud, and leaves the keyboard just before the next part.
    if (!hasMovedOn) (status ?? parts[0].querySelector(".status")).focus();
  } catch {
    showFailure(status ?? form);
  } finally {
    form.removeAttribute("aria-busy");
  }
});

for (const form of document.querySelectorAll(".part")) showState(form, true);
