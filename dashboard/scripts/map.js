// What Streamlit's map lacks: the position of a click, names that give way, a scale bar, and a picture.
const METRES = { km: 1000, mi: 1609.344 }, EQUATOR_METRES = 40075017, TILE_PIXELS = 512;
const LONGEST_BAR = 110, DRAG_PIXELS = 5, PICK_PIXELS = 3, SETTLE_MS = 120;
const CONTROLS = ".lsprof-scale, .lsprof-camera, .mapboxgl-ctrl-group, .mapboxgl-ctrl-attrib";

// Streamlit keeps its deck.gl and Mapbox objects to itself, but React hands both down to the base map.
function findMap(frame) {
  const base = frame.querySelector(".mapboxgl-map") ?? {};
  for (let fiber = base[Object.keys(base).find((key) => key.startsWith("__reactFiber"))]; fiber; fiber = fiber.return) {
    const values = [fiber, fiber.alternate].map((each) => each?.memoizedProps?.value);
    const found = values.find((value) => value?.map && value.deck?.isInitialized);
    if (found) return found;
  }
}

class MapTools {
  towns = null;
  names = []; // those that are drawn, with their boxes

  constructor(frame, { deck, map }) {
    Object.assign(this, { frame, deck, map });
    const add = (tag, fields) => frame.appendChild(Object.assign(document.createElement(tag), fields));
    this.canvas = add("canvas", { className: "lsprof-names" });
    this.bar = add("div", { className: "lsprof-scale" });
    const camera = { className: "lsprof-camera", textContent: "Picture", title: "Save this map as a picture" };
    add("button", camera).onclick = () => (map.loaded() ? this.save() : map.once("idle", () => this.save()));
    map.on("move", () => this.moved());
    frame.addEventListener("pointerdown", (event) => (this.down = event), true);
    frame.addEventListener("click", (event) => this.clicked(event), true);
    frame.addEventListener("pointermove", (event) => frame.classList.toggle("lsprof-on-name", !!this.nameAt(event)));
  }

  update(options, send) {
    Object.assign(this, { options, send });
    this.towns ? this.draw() : this.moved();
  }

  moved() {
    this.draw();
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      this.towns = this.options.towns ? await townsInView(this.map, this.options.towns) : [];
      this.draw();
    }, SETTLE_MS);
  }

  scale() {
    const { unit } = this.options, squeeze = Math.cos((this.map.getCenter().lat * Math.PI) / 180);
    const longest = (LONGEST_BAR * EQUATOR_METRES * squeeze) / (TILE_PIXELS * 2 ** this.map.getZoom()) / METRES[unit];
    const power = 10 ** Math.floor(Math.log10(longest));
    const length = [5, 2, 1].find((step) => step * power <= longest) * power;
    return { pixels: (LONGEST_BAR * length) / longest, label: `${length.toLocaleString("en")} ${unit}` };
  }

  draw() {
    const { pixels, label } = this.scale(), { left, top, width, height } = this.frame.getBoundingClientRect();
    Object.assign(this.bar, { textContent: label }).style.width = `${pixels}px`;
    this.reserved = [...this.frame.querySelectorAll(CONTROLS)]
      .map((control) => control.getBoundingClientRect())
      .map((box) => new DOMRect(box.x - left, box.y - top, box.width, box.height));
    const ratio = devicePixelRatio, pen = this.canvas.getContext("2d");
    Object.assign(this.canvas, { width: width * ratio, height: height * ratio });
    pen.scale(ratio, ratio);
    this.names = this.drawNames(pen);
  }

  drawNames(pen) {
    const own = this.options.names.flatMap((layer) => layer.data), taken = new Set(own.map(({ name }) => name));
    const towns = (this.towns ?? []).filter(({ name }) => !taken.has(name));
    return drawNames(pen, this.map, [...own, ...towns], this.options.theme, this.reserved);
  }

  spotOf({ x, y }) {
    const { left, top } = this.frame.getBoundingClientRect();
    return [x - left, y - top];
  }

  nameAt(event) {
    const [x, y] = this.spotOf(event), spot = { left: x, right: x, top: y, bottom: y };
    const { clicks, anywhere } = this.options;
    return clicks && this.names.find((box) => (anywhere || !box.town) && overlap(box, spot, PICK_PIXELS));
  }

  // Sends the `at` of the name or shape that was clicked, or else the position, as finely as the zoom shows it.
  clicked(event) {
    const isDrag = !this.down || Math.hypot(event.x - this.down.x, event.y - this.down.y) > DRAG_PIXELS;
    if (!this.options.clicks || isDrag || event.target.closest("button, .mapboxgl-ctrl")) return;
    const [x, y] = this.spotOf(event), canPick = this.deck.props.layers.some((layer) => layer.props.pickable);
    const object = this.nameAt(event) || (canPick && this.deck.pickObject({ x, y, radius: PICK_PIXELS })?.object);
    const { lat, lng } = this.map.unproject([x, y]).wrap(), digits = this.map.getZoom() < 8 ? 2 : 4;
    if (object) this.send("message", (object.properties ?? object).at);
    else if (this.options.anywhere) this.send("message", `${lat.toFixed(digits)}, ${lng.toFixed(digits)}`);
  }

  paint(pen) {
    const { width, height } = this.deck, { pixels, label } = this.scale();
    this.deck.redraw("picture");
    for (const canvas of [this.map.getCanvas(), this.deck.getCanvas()]) pen.drawImage(canvas, 0, 0, width, height);
    this.drawNames(pen);
    Object.assign(pen, { fillStyle: "#fff" }).fillRect(8, height - 26, pixels, 18);
    Object.assign(pen, { fillStyle: "#222", font: "11px sans-serif", textAlign: "left" }).fillText(label, 11, height - 14);
    pen.fillRect(8, height - 10, pixels, 2);
  }

  save() {
    const { deck, map } = this, { caption } = this.options;
    const credits = this.frame.querySelector(".mapboxgl-ctrl-attrib-inner")?.textContent;
    const source = credits ? `${caption.source} Map: ${credits}` : caption.source;
    // Both draw at the picture's resolution for a moment. The base map has no setting for that but the screen's.
    const screen = Object.getOwnPropertyDescriptor(window, "devicePixelRatio");
    window.devicePixelRatio = SCALE;
    deck.setProps({ useDevicePixels: SCALE });
    map.resize();
    // The base map's pixels can be read only while it is being drawn.
    map.once("render", () => {
      savePicture((pen) => this.paint(pen), deck.width, deck.height, { ...caption, source });
      Object.defineProperty(window, "devicePixelRatio", screen);
      deck.setProps({ useDevicePixels: true });
      setTimeout(() => map.resize());
    });
    map.triggerRepaint();
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  function attach() {
    const frame = document.querySelector(`.st-key-map-${data.name} .stDeckGlJsonChart`);
    if (!frame || frame.tools?.options === data) return;
    const parts = frame.tools ?? findMap(frame);
    if (parts) (frame.tools ??= new MapTools(frame, parts)).update(data, setTriggerValue);
  }
  // The map loads later than this script, and Streamlit may replace it at any time.
  clearInterval(parentElement.timer);
  parentElement.timer = setInterval(attach, 100);
  attach();
  return () => clearInterval(parentElement.timer);
}
