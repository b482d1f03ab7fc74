// Mounts a chart that was described in ECharts' own terms. Its text becomes code only where it is a key of functions.
const mountOption = (functions) => (echarts, host, { option, width, height, theme }) => {
  const [picture, stage] = [host.firstChild, document.createElement("div")];
  Object.assign(stage.style, { width, height, maxWidth: "100%" });
  host.append(stage);
  const chart = echarts.init(stage, theme, { renderer: "svg" });
  const resizing = new ResizeObserver(() => chart.resize());
  const retire = () => {
    resizing.disconnect();
    chart.dispose();
    stage.remove();
    picture.style.display = "";
    delete host.dataset.live;
  };
  try {
    chart.setOption(JSON.parse(option, (_, value) => functions.get(value) ?? value));
  } catch (error) {
    retire();
    host.append("ECharts could not draw this: " + error);
    throw error;
  }
  resizing.observe(stage);
  picture.style.display = "none";
  host.dataset.live = "true";
  return { host, repaint() {}, retire };
};
