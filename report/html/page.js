
"use strict";
{
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const on = (elements, event, action) => elements.forEach(element => element.addEventListener(event, e => action(element, e)));

  document.querySelector("nav details").open = matchMedia("(min-width: 1100px)").matches;

  // A table or plot that is wider than its place says so, and can be scrolled by keyboard.
  const sizes = new ResizeObserver(changes => changes.forEach(({target}) => requestAnimationFrame(() => markIfCut(target))));
  const markIfCut = box => {
    const isCut = box.classList.toggle("cut", box.scrollWidth > box.clientWidth + 1);
    if (isCut) box.tabIndex = 0;
  };
  for (const box of all(".scroll")) sizes.observe(box);

  on(all(".choice input"), "change", input =>
    all(":scope > section", input.closest(".choice")).forEach((part, i) => part.hidden = i !== Number(input.value)));

  on(all(".legend button"), "click", button => {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    const figure = button.closest("figure");
    const off = all("[aria-pressed=false]", figure).map(entry => entry.dataset.entry);
    for (const series of all("[data-entries]", figure))
      series.classList.toggle("off", series.dataset.entries.split(" ").some(entry => off.includes(entry)));
  });

  on(all("[data-file]"), "click", async button => {
    const deflated = new Blob([Uint8Array.from(atob(button.dataset.content), letter => letter.charCodeAt(0))]);
    const file = await new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate"))).blob();
    Object.assign(document.createElement("a"), {href: URL.createObjectURL(file), download: button.dataset.file}).click();
  });

  // Each mark that is shown, with its rectangle in the window and its text.
  const marksOf = canvas => {
    const {left, top, width, height} = canvas.getBoundingClientRect();
    return all("[data-hints]:not(.off)", canvas).flatMap(series => series.dataset.hints.trimEnd().split("\n").map(line => {
      const [x0, x1, y0, y1, up, text] = line.split("\t");
      return {
        left: left + x0 * width, right: left + x1 * width, top: top + y0 * height - up, bottom: top + y1 * height - up,
        text: series.dataset.name ? `${series.dataset.name}; ${text}` : text,
      };
    }));
  };

  const tooltip = document.querySelector(".tooltip");
  const showTooltip = (texts, x, y) => {
    const mostLines = 20;
    const more = texts.length > mostLines ? [`and ${texts.length - mostLines} more`] : [];
    tooltip.textContent = [...texts.slice(0, mostLines), ...more].join("\n");
    tooltip.hidden = texts.length === 0;
    tooltip.style.left = 0;
    const {clientWidth, clientHeight} = document.documentElement;
    tooltip.style.left = `${Math.max(0, Math.min(x + 12, clientWidth - tooltip.offsetWidth - 4))}px`;
    const fitsBelow = y + 16 + tooltip.offsetHeight < clientHeight;
    tooltip.style.top = `${fitsBelow ? y + 16 : Math.max(0, y - 12 - tooltip.offsetHeight)}px`;
  };

  // The pointer is on the box round the canvas, which also holds the marks above it.
  const boxes = all(".canvas").map(canvas => canvas.parentElement);
  for (const event of ["pointermove", "pointerdown"]) on(boxes, event, (box, {clientX: x, clientY: y}) => {
    const reach = 10;
    const distance = mark => Math.hypot(Math.max(mark.left - x, 0, x - mark.right), Math.max(mark.top - y, 0, y - mark.bottom));
    const near = marksOf(box.firstElementChild).filter(mark => distance(mark) <= reach).sort((a, b) => distance(a) - distance(b));
    const isBar = near.length > 0 && near[0].top < near[0].bottom;
    showTooltip(near.slice(0, isBar ? 1 : undefined).map(mark => mark.text), x, y);
  });
  on(boxes, "pointerleave", (_, event) => tooltip.hidden ||= event.pointerType !== "touch");
  on(all(".canvas"), "blur", () => tooltip.hidden = true);
  addEventListener("scroll", () => tooltip.hidden = true);

  const focused = new Map();
  on(all(".canvas"), "keydown", (canvas, event) => {
    if (event.key === "Escape") tooltip.hidden = true;
    const step = {ArrowRight: 1, ArrowLeft: -1}[event.key];
    const marks = step ? marksOf(canvas) : [];
    if (marks.length === 0) return;
    event.preventDefault();
    focused.set(canvas, ((focused.get(canvas) ?? (step > 0 ? -1 : 0)) + step + marks.length) % marks.length);
    const mark = marks[focused.get(canvas)];
    showTooltip([mark.text], mark.right, mark.bottom);
  });
}
