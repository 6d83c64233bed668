// Have the camera on every chart save it with the caption that `panels.chart` put in its layout.
async function saveChart(event) {
  const chart = event.target.closest?.(".modebar-btn")?.closest(".js-plotly-plot");
  if (!chart?.layout.meta) return;
  event.stopPropagation();
  // An image cannot load the page's font, and labels that were measured in it would be cut off.
  const layout = JSON.parse(JSON.stringify(chart.layout, (key, value) => (key === "family" ? "sans-serif" : value)));
  const [width, height, image] = [Math.max(chart.clientWidth, NARROWEST), chart.clientHeight, new Image()];
  image.src = await window.Plotly.toImage({ data: chart.data, layout }, { width, height, scale: SCALE });
  await image.decode();
  savePicture((pen) => pen.drawImage(image, 0, 0, width, height), width, height, layout.meta);
}

export default function () {
  window.addEventListener("click", saveChart, true);
  return () => window.removeEventListener("click", saveChart, true);
}
