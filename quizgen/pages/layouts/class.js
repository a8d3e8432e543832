const { places, packs } = JSON.parse(document.getElementById("sheets").textContent);
const who = document.querySelector(".who");
who.style.display = "none";

// The same steps as `lookup_key` in class_page.py.
async function lookupKey(identifier) {
  const plain = identifier.normalize("NFKC").trim().toLowerCase().replace(/^#/, "").replace(/^0+(?=\d+$)/, "");
  const text = new TextEncoder().encode(`${document.getElementById("answers").dataset.set} ${plain}`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", text), 0, 8);
  return [...digest].map(byte => byte.toString(16).padStart(2, "0")).join("");
}

document.getElementById("opening").onsubmit = async event => {
  event.preventDefault();
  const student = document.getElementById("identifier").value.trim(), notFound = document.getElementById("not-found");
  if (!crypto.subtle) return notFound.textContent = "Download this page and open it from your own computer.";
  const place = places[await lookupKey(student)];
  if (!place) return notFound.textContent = "No sheet has that ID. Check it, or ask your instructor.";
  const packed = new Blob([Uint8Array.from(atob(packs[place[0]]), character => character.charCodeAt(0))]);
  const sheets = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).text();
  const form = document.getElementById("answers");
  document.getElementById("problems").innerHTML = sheets.split("\0")[place[1]];
  document.getElementById("student").textContent = student;
  form.dataset.sheet = place.join("-");
  event.target.hidden = true;
  form.hidden = false;
  who.style.display = "";
  openSheet(student);
  who.tabIndex = -1;
  who.focus();
};
