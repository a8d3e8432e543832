// Every number that is not wholly in view, and whether the page says that its block scrolls.
async () => {
  await document.fonts.ready;
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const screen = { left: 0, right: document.documentElement.clientWidth, announced: false };
  const views = new Map([[document.documentElement, screen]]);
  const viewOf = (element) => {
    if (!views.has(element)) {
      let view = viewOf(element.parentElement);
      if (getComputedStyle(element).overflowX !== "visible") {
        const { left, right } = element.getBoundingClientRect();
        const announced = getComputedStyle(element, "::before").content.includes("Scroll") && element.tabIndex === 0;
        view = { left: Math.max(left, view.left), right: Math.min(right, view.right), announced };
      }
      views.set(element, view);
    }
    return views.get(element);
  };
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const range = document.createRange(), cut = [];
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!/\d/.test(text.data) || text.parentElement.closest("[role=status], script")) continue;
    range.selectNodeContents(text);
    const { left, right, width } = range.getBoundingClientRect(), view = viewOf(text.parentElement);
    if (width && (left < view.left - 1 || right > view.right + 1)) {
      const block = text.parentElement.closest("table, pre, .equation, main");
      const title = text.parentElement.closest("section")?.querySelector("h2")?.textContent;
      cut.push({ title, block: block.matches(".equation") ? "equation" : block.localName, text: text.data.slice(0, 30), announced: view.announced });
    }
  }
  return cut;
}
