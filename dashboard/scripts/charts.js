// Have the camera on every chart save it with the caption that `panels.chart` put in its layout.
export default function () {
  async function save(event) {
    const chart = event.target.closest?.(".modebar-btn")?.closest(".js-plotly-plot");
    if (!chart?.layout.meta) return;
    event.stopPropagation();
    const [width, height, image] = [chart.clientWidth, chart.clientHeight, new Image()];
    image.src = await window.Plotly.toImage(chart, { width, height, scale: SCALE });
    await image.decode();
    savePicture((pen) => pen.drawImage(image, 0, 0, width, height), width, height, chart.layout.meta);
  }

  window.addEventListener("click", save, true);
  return () => window.removeEventListener("click", save, true);
}
