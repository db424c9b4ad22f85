// Runs in a report, and gives `answer`: what makes its text hard to read.
for (const fold of document.querySelectorAll("main details")) fold.open = true;
for (const part of document.querySelectorAll(".choice section")) part.hidden = false;
const faults = [...errors];
const lines = [];
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) {
  const node = texts.currentNode;
  const holder = node.parentElement;
  const name = JSON.stringify(node.data.trim().slice(0, 40));
  if (node.data.trim() === "" || !holder.checkVisibility()) continue;
  const scale = holder.getScreenCTM?.().a ?? 1;
  if (parseFloat(getComputedStyle(holder).fontSize) * scale < 10) faults.push(`${name} is small`);
  // What lies past the right edge of a box that scrolls can be reached, and the box says so.
  const box = holder.closest(".scroll") ?? document.documentElement;
  const edges = box.getBoundingClientRect();
  const right = edges.left + (box.matches(".scroll") ? box.scrollWidth : box.clientWidth);
  const range = document.createRange();
  range.selectNodeContents(node);
  for (const line of range.getClientRects()) {
    if (line.width < 1) continue;
    if (line.left < edges.left - 1 || line.right > right + 1 || line.top < edges.top - 1 || line.bottom > edges.bottom + 1)
      faults.push(`${name} is cut off`);
    lines.push({line, name, box});
  }
}
lines.sort((a, b) => a.line.top - b.line.top);
lines.forEach(({line, name, box}, i) => {
  for (let j = i + 1; j < lines.length && lines[j].line.top < line.bottom - 2; ++j) {
    const other = lines[j];
    if (other.box === box && Math.min(line.right, other.line.right) - Math.max(line.left, other.line.left) > 1)
      faults.push(`${name} overlaps ${other.name}`);
  }
});
const answer = faults.length === 0 && lines.length > 20 ? "legible" : [...new Set(faults)].join("; ");
