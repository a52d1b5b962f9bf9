// Conveniences for the pages of problems and transcripts, which can be read whole without them.
(() => {
  "use strict";

  // A compiler's message names a line. The numbers are drawn by CSS, so they are not copied.
  for (const block of document.querySelectorAll("pre.code:not(:has(.language-diff))")) {
    const start = Number(block.dataset.start ?? 1);
    block.dataset.lines = block.textContent.split("\n").map((_, index) => start + index).join("\n");
  }

  for (const button of document.querySelectorAll("[data-unfold]")) {
    const folds = [...document.querySelectorAll(button.dataset.unfold)];
    const areOpen = () => folds.every((fold) => fold.open);
    const label = () => (button.textContent = areOpen() ? "Close all" : "Open all");
    button.addEventListener("click", () => {
      const open = !areOpen();
      folds.forEach((fold) => (fold.open = open));
    });
    folds.forEach((fold) => fold.addEventListener("toggle", label));
    label();
    button.hidden = false;
  }

  // Not every browser opens the fold that a link points into.
  function reveal() {
    const fold = document.getElementById(location.hash.slice(1))?.closest("details");
    if (!fold) return;
    fold.open = true;
    fold.scrollIntoView();
    fold.querySelector("summary").focus({ preventScroll: true });
  }
  addEventListener("hashchange", reveal);
  addEventListener("load", reveal);
})();
