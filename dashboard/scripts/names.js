// Names on a map, drawn in order of importance wherever there is room: the page's own, and then towns.
const NAME_PIXELS = 11.5, LINE_PIXELS = 12, GAP = { own: 2, town: 11 };
const INK_AND_PAPER = { light: ["#2a2e35", "#fafaf7"], dark: ["#e4e7ec", "#262b33"] };

// A long name of an area goes on two lines, broken at the space nearest its middle.
function linesOf({ name, dot }) {
  const spaces = [...name.matchAll(/ /g)].map(({ index }) => index);
  if (dot || name.length < 11 || !spaces.length) return [name];
  const [cut] = spaces.sort((a, b) => Math.abs(2 * a - name.length) - Math.abs(2 * b - name.length));
  return [name.slice(0, cut), name.slice(cut + 1)];
}

const overlap = (a, b, gap) =>
  a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;

// `names` have `name`, `p` (longitude, latitude), `at`, and perhaps `dot` and `town`. Gives the boxes drawn.
function drawNames(pen, map, names, theme, reserved) {
  const { clientWidth: width, clientHeight: height } = map.getContainer(), [ink, paper] = INK_AND_PAPER[theme];
  const centre = map.getCenter().lng, boxes = [];
  Object.assign(pen, { textAlign: "center", lineJoin: "round", lineWidth: 3, strokeStyle: paper, fillStyle: ink });
  for (const each of names) {
    const [lon, lat] = each.p, { x, y } = map.project([lon + 360 * Math.round((centre - lon) / 360), lat]);
    const lines = linesOf(each), tall = lines.length * LINE_PIXELS;
    pen.font = `${each.town ? 400 : 600} ${NAME_PIXELS}px "Source Sans", sans-serif`;
    const half = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2;
    const top = each.dot ? y - 4 - tall : y - tall / 2;
    const box = { left: x - half, right: x + half, top, bottom: each.dot ? y + 4 : top + tall, ...each };
    const isInView = box.left > 0 && box.right < width && box.top > 0 && box.bottom < height;
    const isCrowded = boxes.some((other) => overlap(box, other, each.town ? GAP.town : GAP.own));
    if (!isInView || isCrowded || reserved.some((control) => overlap(box, control, 0))) continue;
    boxes.push(box);
    lines.forEach((line, number) => {
      for (const draw of ["strokeText", "fillText"]) pen[draw](line, x, top + (number + 1) * LINE_PIXELS - 2);
    });
    if (each.dot) pen.fillRect(x - 1.5, y - 1.5, 3, 3);
  }
  return boxes;
}

async function townsInView(map, address) {
  const [[west, south], [east, north]] = map.getBounds().toArray();
  const response = await fetch(`${address}?${new URLSearchParams({ west, south, east, north })}`);
  return (await response.json()).map((town) => ({ ...town, dot: true, town: true }));
}
