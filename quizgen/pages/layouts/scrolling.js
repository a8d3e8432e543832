// Marks whatever is too wide for the screen, so that page.css says it scrolls and the keyboard can reach it.
"use strict";

{
  const main = document.querySelector("main");

  const markScrolling = () => {
    const blocks = [...main.querySelectorAll(".table, pre, .equation")];
    const tooWide = blocks.map((block) => block.scrollWidth > block.clientWidth);
    blocks.forEach((block, position) => {
      block.classList.toggle("scrolls", tooWide[position]);
      if (tooWide[position]) block.tabIndex = 0;
      else block.removeAttribute("tabindex");
    });
  };

  main.addEventListener("scroll", ({ target }) => {
    target.classList.toggle("at-end", target.scrollLeft + target.clientWidth > target.scrollWidth - 2);
  }, { capture: true });

  // A mark changes the page's height, which is an error while a ResizeObserver is reporting.
  let frame;
  const markSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(markScrolling);
  };
  new ResizeObserver(markSoon).observe(main);
  new MutationObserver(markSoon).observe(main, { childList: true, subtree: true });
  document.fonts.addEventListener("loadingdone", markSoon);
}
