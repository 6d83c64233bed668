// What Streamlit's map lacks: the position of a click, a scale bar, and a picture.
const METRES = { km: 1000, mi: 1609.344 }, EQUATOR_METRES = 40075017, TILE_PIXELS = 512;
const LONGEST_BAR = 110, DRAG_PIXELS = 5, PICK_PIXELS = 3;

// Streamlit keeps its deck.gl and Mapbox objects to itself, but React hands both down to the base map.
function findMap(frame) {
  const base = frame?.querySelector(".mapboxgl-map") ?? {};
  let fiber = base[Object.keys(base).find((key) => key.startsWith("__reactFiber"))];
  for (; fiber; fiber = fiber.return) {
    const { deck, map } = fiber.memoizedProps?.value ?? fiber.alternate?.memoizedProps?.value ?? {};
    if (deck?.isInitialized && map) return { deck, map };
  }
}

function scaleBar({ latitude, zoom }, unit) {
  const metresPerPixel = (EQUATOR_METRES * Math.cos((latitude * Math.PI) / 180)) / (TILE_PIXELS * 2 ** zoom);
  const longest = (LONGEST_BAR * metresPerPixel) / METRES[unit];
  const power = 10 ** Math.floor(Math.log10(longest));
  const length = [5, 2, 1].find((step) => step * power <= longest) * power;
  return { pixels: (LONGEST_BAR * length) / longest, label: `${length.toLocaleString("en")} ${unit}` };
}

// What was clicked: an object's `at`, or else the position, with as many digits as the zoom can tell apart.
function pick(deck, x, y, anywhere) {
  const object = deck.pickObject({ x, y, radius: PICK_PIXELS })?.object;
  if (object || !anywhere) return (object?.properties ?? object)?.at;
  const [viewport] = deck.getViewports(), [lon, lat] = viewport.unproject([x, y]);
  const wrapped = lon - 360 * Math.round(lon / 360), digits = viewport.zoom < 8 ? 2 : 4;
  return `${lat.toFixed(digits)}, ${wrapped.toFixed(digits)}`;
}

async function saveMap(frame, { deck, map }) {
  const { caption, unit } = frame.options, { width, height } = deck;
  const { pixels, label } = scaleBar(deck.getViewports()[0], unit);
  const credits = frame.querySelector(".mapboxgl-ctrl-attrib-inner")?.textContent;
  const source = credits ? `${caption.source} Map: ${credits}` : caption.source;
  function paint(pen) {
    deck.redraw("picture");
    for (const canvas of [map.getCanvas(), deck.getCanvas()]) pen.drawImage(canvas, 0, 0, width, height);
    Object.assign(pen, { fillStyle: "#fff" }).fillRect(8, height - 26, pixels, 18);
    Object.assign(pen, { fillStyle: "#222", font: "11px sans-serif" }).fillRect(8, height - 10, pixels, 2);
    pen.fillText(label, 11, height - 14);
  }

  // Both draw at the picture's resolution for a moment. The base map has no setting for that but the screen's.
  const screen = Object.getOwnPropertyDescriptor(window, "devicePixelRatio");
  window.devicePixelRatio = SCALE;
  deck.setProps({ useDevicePixels: SCALE });
  map.resize();
  // The base map's pixels can be read only while it is being drawn.
  await new Promise((done) => {
    map.once("render", () => done(savePicture(paint, width, height, { ...caption, source })));
    map.triggerRepaint();
  });
  Object.defineProperty(window, "devicePixelRatio", screen);
  deck.setProps({ useDevicePixels: true });
  map.resize();
}

function equip(frame, parts) {
  const { deck, map } = parts;
  const add = (tag, fields) => frame.appendChild(Object.assign(document.createElement(tag), fields));
  const bar = add("div", { className: "lsprof-scale" });
  const camera = { className: "lsprof-camera", textContent: "Picture", title: "Save this map as a picture" };
  add("button", camera).onclick = () => saveMap(frame, parts);
  frame.deck = deck;
  frame.measure = () => {
    const { pixels, label } = scaleBar({ latitude: map.getCenter().lat, zoom: map.getZoom() }, frame.options.unit);
    Object.assign(bar, { textContent: label }).style.width = `${pixels}px`;
  };
  map.on("move", frame.measure);

  let down;
  frame.addEventListener("pointerdown", (event) => (down = event), true);
  frame.addEventListener("click", (event) => {
    const isOnTheMap = !event.target.closest("button, .mapboxgl-ctrl");
    if (!isOnTheMap || Math.hypot(event.x - down.x, event.y - down.y) > DRAG_PIXELS) return;
    const { left, top } = deck.getCanvas().getBoundingClientRect();
    const at = frame.options.clicks && pick(deck, event.x - left, event.y - top, frame.options.anywhere);
    if (at) frame.send("message", at);
  }, true);
}

export default function ({ data, parentElement, setTriggerValue }) {
  function attach() {
    const frame = document.querySelector(`.st-key-map-${data.name} .stDeckGlJsonChart`);
    if (!frame || frame.options === data) return;
    const parts = findMap(frame);
    if (!parts) return;
    Object.assign(frame, { options: data, send: setTriggerValue });
    if (!frame.deck) equip(frame, parts);
    frame.measure();
  }
  // The map loads later than this script, and Streamlit may replace it at any time.
  clearInterval(parentElement.timer);
  parentElement.timer = setInterval(attach, 100);
  attach();
  return () => clearInterval(parentElement.timer);
}
