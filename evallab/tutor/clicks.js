// Tells the kernel when one of its folds or buttons is used. live.py says why it works this way.

function initialize({ model }) {
  const outputs = `[data-ev-kernel="${model.get("kernel")}"]`;

  // Enter and Space on a <summary> arrive as clicks too.
  function report(event) {
    const control = event.target.closest?.(`${outputs} :is([data-ev-action], [data-ev-press])`);
    const form = control?.closest("[data-ev-form]");
    if (!control || form?.ariaBusy) return; // a second press would answer the next question
    const output = control.closest(outputs);
    const action = control.dataset.evAction ?? control.dataset.evPress;
    keepFocus(output.closest(".jp-OutputArea") ?? document.body, output.dataset.evOutput, action);
    const details = form
      ? { entries: [...form.querySelectorAll("input")].map((box) => box.value) }
      : { opened: !control.parentElement.open };
    if (form) form.ariaBusy = "true";
    model.send({ output: output.dataset.evOutput, action, ...details });
  }

  // Enter goes on to the next empty box. If there is none, it presses the first button.
  function enter(event) {
    const form = event.target.closest?.(`${outputs} [data-ev-form]`);
    if (!form || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab would take it, and edit or run the cell
    if (event.target.matches("button")) return event.target.click();
    const empty = [...form.querySelectorAll("input")].find((box) => !box.value.trim());
    if (empty && empty !== event.target) empty.focus();
    else form.querySelector("button").click();
  }

  // The kernel answers by replacing the output, which would drop the keyboard's place in it.
  function keepFocus(area, output, action) {
    const all = (selector) => [...area.querySelectorAll(`[data-ev-output="${output}"] ${selector}`)];
    const boxes = action.startsWith("help") ? all("input") : [];
    const watcher = new MutationObserver(() => {
      all("input").forEach((box, n) => (box.value = boxes[n]?.value ?? box.value)); // half typed
      if (document.activeElement !== document.body) return;
      const [next] = all(`[data-ev-after~="${action}"]`);
      (next ?? all(`[data-ev-action="${action}"]`)[0])?.focus({ preventScroll: !next });
      next?.select?.();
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
  window.addEventListener("keydown", enter, true);
  model.on("msg:custom", download);
  return () => {
    document.removeEventListener("click", report);
    window.removeEventListener("keydown", enter, true);
  };
}

export default { initialize };
