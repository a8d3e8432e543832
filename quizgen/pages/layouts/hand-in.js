"use strict";
function openSheet(student) {
  const form = document.getElementById("answers"), set = form.dataset.set;
  const fields = [...form.querySelectorAll("#problems input")];
  const draft = `quizgen ${set} ${form.dataset.sheet || student}`;
  const say = text => { document.getElementById("status").textContent = text; };

  function answers() {
    const typed = {};
    for (const field of fields) {
      const value = field.type === "text" || field.checked ? field.value : "";
      typed[field.name] = [typed[field.name], value].filter(Boolean).join(", ");
    }
    return typed;
  }
  function fill(typed) {
    for (const field of fields) {
      const value = String(typed[field.name] ?? "");
      if (field.type === "text") field.value = value;
      else field.checked = value.split(", ").includes(field.value);
    }
  }
  function keepDraft() {
    try { localStorage.setItem(draft, JSON.stringify(answers())); }
    catch { say("This browser will not keep a draft. Save your answers before you leave."); }
  }

  try { fill(JSON.parse(localStorage.getItem(draft)) ?? {}); } catch { keepDraft(); }
  form.oninput = keepDraft;
  form.onsubmit = event => event.preventDefault();
  document.getElementById("save").onclick = () => {
    const file = { quizgen_answers: 1, set, student, saved: new Date().toISOString(), answers: answers() };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "text/plain" }));
    link.download = `answers-${student.replace(/[^\w.@-]/g, "_")}.txt`;
    link.click();
    const blank = Object.keys(file.answers).filter(part => !file.answers[part].trim());
    say(`Saved as ${link.download}. It is not handed in until you upload it.` + (blank.length ? ` Still blank: ${blank.join(", ")}.` : ""));
  };
  const picker = document.getElementById("saved-file");
  document.getElementById("load").onclick = () => picker.click();
  picker.onchange = async () => {
    let file;
    try { file = JSON.parse(await picker.files[0].text()); } catch { /* reported below */ }
    picker.value = "";
    if (file?.set !== set || !file.answers) return say("That is not an answers file for this sheet.");
    fill(file.answers);
    keepDraft();
    say(`Loaded the answers saved by ${file.student}.`);
  };
}
