// An equation too long for the screen scrolls sideways, so the keyboard has to reach it.
new ResizeObserver(() => {
  for (const equation of document.querySelectorAll(".equation")) {
    if (equation.scrollWidth > equation.clientWidth) equation.tabIndex = 0;
  }
}).observe(document.querySelector("main"));
