// Where a sheet's answers are kept in the browser: in the open, or locked with a passcode.
"use strict";

const bytesOf = (text) => new TextEncoder().encode(text);
const hexOf = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

// A value for each name in `entries`. With a `cipherKey`, values are stored encrypted.
class Draft {
  #queue = Promise.resolve();

  constructor(store, entries, id, cipherKey) {
    Object.assign(this, { store, entries, id, cipherKey });
  }

  // Gives { value, time }, or nothing.
  get(entry) {
    return this.#inTurn(async () => {
      const stored = this.store.get(entry);
      if (!stored || !this.cipherKey) return stored;
      const [iv, sealed] = stored.value.map((numbers) => Uint8Array.from(numbers));
      const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, this.cipherKey, sealed);
      return { value: JSON.parse(new TextDecoder().decode(plain)), time: stored.time };
    }).catch(() => null); // one damaged entry must not hide the rest
  }

  set(entry, value, time) {
    return this.#inTurn(async () => {
      if (this.cipherKey) {
        const iv = crypto.getRandomValues(new Uint8Array(12));
        const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, this.cipherKey, bytesOf(JSON.stringify(value)));
        value = [[...iv], [...new Uint8Array(sealed)]];
      }
      this.store.set(entry, value, time);
    });
  }

  erase() {
    return this.#inTurn(() => this.entries.forEach((entry) => this.store.remove(entry)));
  }

  // Encrypting takes a moment, and a later keystroke must not overtake an earlier one.
  #inTurn(action) {
    const result = this.#queue.then(action);
    this.#queue = result.catch(() => {});
    return result;
  }
}

// All the drafts of one sheet. Each passcode has its own, so nobody can overwrite, erase or block another's.
// `plainNames` are where older pages of this set keep a draft, as one object of answers.
function draftsOf(sheet, entries, { plainNames, onChange, onClose }) {
  const OPEN = "open";
  const index = Boxes.openDrafts(sheet, { onChange: (entry) => entry === "closed" && onClose() });
  const ids = () => index.get("ids")?.value ?? [];
  const draft = (id, cipherKey) => new Draft(Boxes.openDrafts(`${sheet} ${id}`, { onChange }), entries, id, cipherKey);
  const exists = ({ id }) => ids().includes(id);

  async function locked(passcode) {
    const material = await crypto.subtle.importKey("raw", bytesOf(passcode), "PBKDF2", false, ["deriveBits"]);
    const stretching = { name: "PBKDF2", hash: "SHA-256", salt: bytesOf(sheet), iterations: 200_000 };
    const bits = new Uint8Array(await crypto.subtle.deriveBits(stretching, material, 256));
    const cipherKey = await crypto.subtle.importKey("raw", bits.slice(0, 16), "AES-GCM", false, ["encrypt", "decrypt"]);
    return draft(hexOf(bits.slice(16)), cipherKey);
  }

  // Nothing says who typed an older page's draft, so it is taken in only on a student's own device.
  function unlocked() {
    const open = draft(OPEN);
    for (const name of plainNames) {
      try {
        const answers = Object.entries(JSON.parse(localStorage.getItem(name)));
        for (const [part, value] of answers) if (value) open.set(part, String(value), 0);
      } catch {
        // There is none, or storage is blocked.
      }
    }
    return open;
  }

  // Where storage is blocked there is nothing to ask, and nothing may be stored unasked if the block lifts.
  const unstored = () => new Draft(Boxes.openDrafts(sheet, { storage: null }), entries);

  function add(added) {
    if (added.id && !exists(added)) index.set("ids", [...ids(), added.id]);
  }

  const closeOtherTabs = () => index.set("closed", true);

  async function erase(erased) {
    await erased.erase();
    index.set("ids", ids().filter((id) => id !== erased.id));
    if (erased.id === OPEN && !index.isBlocked()) plainNames.forEach((name) => localStorage.removeItem(name));
    closeOtherTabs();
  }

  async function move(from, to) {
    for (const entry of entries) {
      const stored = await from.get(entry);
      if (stored) await to.set(entry, stored.value, stored.time);
    }
    if (!to.store.isBlocked()) await erase(from);
  }

  return {
    locked, unlocked, unstored, exists, add, erase, move, closeOtherTabs,
    hasLocked: () => ids().some((id) => id !== OPEN),
    hasUnlocked: () => ids().includes(OPEN),
    isBlocked: index.isBlocked,
  };
}
