// Tells the kernel when one of its folds is clicked. live.py says why it works this way.

function initialize({ model }) {
  const outputs = `[data-ev-kernel="${model.get("kernel")}"]`;

  // Enter and Space on a <summary> arrive as clicks too.
  function report(event) {
    const summary = event.target.closest?.(`${outputs} summary[data-ev-action]`);
    if (!summary) return;
    const output = summary.closest(outputs);
    const action = summary.dataset.evAction;
    keepFocus(output.closest(".jp-OutputArea") ?? document.body, output.dataset.evOutput, action);
    model.send({ output: output.dataset.evOutput, action, opened: !summary.parentElement.open });
  }

  // The kernel answers by replacing the output, which would drop the keyboard's place in it.
  function keepFocus(area, output, action) {
    const watcher = new MutationObserver(() => {
      const again = area.querySelector(`[data-ev-output="${output}"] [data-ev-action="${action}"]`);
      if (document.activeElement === document.body) again?.focus({ preventScroll: true });
    });
    watcher.observe(area, { childList: true, subtree: true });
    area.addEventListener("focusin", () => watcher.disconnect(), { once: true });
  }

  function download({ name }, [content]) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  document.addEventListener("click", report);
  model.on("msg:custom", download);
  return () => document.removeEventListener("click", report);
}

export default { initialize };
