// The two questions that a sheet asks in a dialog.
"use strict";

const byId = (id) => document.getElementById(id);

// Gives the `returnValue` with which the dialog closes, which is "" if it is dismissed.
function answerTo(dialog) {
  dialog.returnValue = "";
  // A button may appear under the second half of a double click.
  dialog.onclick = (event) => { if (event.detail > 1) event.preventDefault(); };
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

// Gives the draft that the student chooses, or nothing.
async function askForDraft(drafts, student) {
  const dialog = byId("which-draft"), field = byId("passcode"), startAfresh = byId("start-afresh");
  const complain = (words) => { byId("passcode-trouble").textContent = words; };
  const hasLocked = drafts.hasLocked();
  let locked;

  field.oninput = () => {
    complain("");
    startAfresh.hidden = true;
  };
  byId("passcode-form").onsubmit = async (event) => {
    event.preventDefault();
    const passcode = field.value.normalize("NFKC").trim().toLowerCase();
    if (!crypto.subtle) return complain("A passcode does not work at this address. Download this page and open the file.");
    if (passcode.length < 4) return complain("A passcode has at least four characters.");
    if (passcode === student.toLowerCase()) return complain("Others know your ID. Choose another passcode.");
    locked = await drafts.locked(passcode);
    if (!hasLocked || drafts.exists(locked)) return dialog.close("locked");
    complain("No draft here has that passcode. Check it and try again.");
    startAfresh.hidden = false;
  };
  field.oninput();
  byId("first-visit").hidden = hasLocked;
  byId("return-visit").hidden = !hasLocked;

  const choice = await answerTo(dialog);
  // A new field, because Undo would bring the passcode back into the old one.
  field.replaceWith(Object.assign(field.cloneNode(), { value: "" }));
  // Chromium gives the focus back to the student's box, but not the caret.
  const focused = document.activeElement;
  focused.blur();
  focused.focus();
  if (choice) return choice === "locked" ? locked : drafts.unlocked();
}

// `clashes` are rows of [part, answer on the page, answer in the file].
async function prefersFile(clashes) {
  const rows = byId("clashes");
  rows.replaceChildren();
  for (const clash of clashes) {
    const row = rows.insertRow();
    for (const text of clash) row.insertCell().textContent = text || "(blank)";
  }
  const choice = await answerTo(byId("which-answers"));
  rows.replaceChildren();
  return choice === "file";
}
