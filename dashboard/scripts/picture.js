// Save a drawing as a PNG, under its title and place, and over its legend and source.
const SCALE = 3, MARGIN = 16, NARROWEST = 480;

function wrap(pen, text, width) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

// `paint(pen)` draws from (0, 0) to (width, height). `caption` is made by `panels.caption`.
function savePicture(paint, width, height, caption) {
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.querySelector(".stApp"));
  const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
  const inner = Math.max(width, NARROWEST), steps = [];
  let y = MARGIN;

  function write(text, size, weight = 400) {
    const font = (pen.font = `${weight} ${size}px ${fontFamily}`);
    for (const line of text ? wrap(pen, text, inner) : []) {
      const baseline = (y += 1.35 * size) - 0.3 * size;
      steps.push(() => Object.assign(pen, { font, fillStyle: color }).fillText(line, MARGIN, baseline, inner));
    }
  }

  function key(entries) {
    const font = (pen.font = `13px ${fontFamily}`);
    let x = Infinity;
    for (const [label, colour] of entries) {
      const across = 30 + pen.measureText(label).width;
      if (x + across > MARGIN + inner) [x, y] = [MARGIN, y + 20];
      const [left, baseline] = [x, y - 6];
      steps.push(() => Object.assign(pen, { fillStyle: colour }).fillRect(left, baseline - 11, 12, 12));
      steps.push(() => Object.assign(pen, { font, fillStyle: color }).fillText(label, left + 17, baseline));
      x += across;
    }
  }

  write(caption.title, 19, 600);
  write(caption.place, 14);
  const top = y + 8;
  y = top + height + 8;
  key(caption.legend);
  write(caption.source, 12);

  Object.assign(canvas, { width: SCALE * (inner + 2 * MARGIN), height: SCALE * (y + MARGIN) });
  Object.assign(pen, { fillStyle: backgroundColor }).fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SCALE, SCALE);
  steps.forEach((step) => step());
  pen.translate(MARGIN, top);
  paint(pen);
  canvas.toBlob((blob) => {
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: caption.file }).click();
    URL.revokeObjectURL(href);
  });
}
