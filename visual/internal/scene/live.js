// Puts a live ECharts chart in the place of a scene's static picture. The names follow scene.go.
const [BOX, RULE, LINK, TEXT, PATH] = [0, 1, 2, 3, 4];
const [INK, MUTED, GRID, PAPER] = [0, 1, 2, 3];
const count = (n) => n.toLocaleString("en");
const [least, greatest] = [Math.min, Math.max].map((pick) => (values) => values.reduce((a, b) => pick(a, b)));

async function show(selector, spec, mount = mountScene) {
  window.tensorreplECharts ??= load(spec.sources);
  const echarts = await window.tensorreplECharts;
  if (!echarts) {
    window.tensorreplECharts = null; // the next chart tries again
    return;
  }
  await Promise.all(spec.layers.map(({ series }) => series && unpack(series)));
  const charts = (window.tensorreplCharts ??= followTheme(new Set()));
  // ECharts keeps every chart alive, so let go of those whose outputs have been replaced.
  for (const chart of charts) {
    if (!chart.host.isConnected && charts.delete(chart)) chart.retire();
  }
  for (const host of document.querySelectorAll(selector + ":not([data-live])")) {
    charts.add(mount(echarts, host, spec));
  }
}

async function load(sources) {
  const server = document.getElementById("jupyter-config-data");
  for (const source of sources) {
    if (window.echarts) break;
    if (source.onServer && !server) continue;
    const script = document.createElement("script");
    script.src = (source.onServer ? JSON.parse(server.textContent).baseUrl : "") + source.url;
    if (source.integrity) Object.assign(script, { integrity: source.integrity, crossOrigin: "anonymous" });
    // Under require.js, ECharts would register as a module and set no global.
    const amd = window.define?.amd;
    if (amd) window.define.amd = undefined;
    await new Promise((done) => {
      script.onload = script.onerror = done;
      document.head.append(script);
    });
    if (amd) window.define.amd = amd;
  }
  return window.echarts;
}

// unpack gives a series the sum, the least and the greatest value of each of its bins.
async function unpack(series) {
  const packed = Uint8Array.from(atob(series.packed), (c) => c.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const values = [];
  let [value, weight] = [0, 1];
  for (const byte of new Uint8Array(await new Response(stream).arrayBuffer())) {
    value += (byte & 127) * weight;
    weight *= 128;
    if (byte > 127) continue;
    values.push(value);
    [value, weight] = [0, 1];
  }
  const bins = Math.ceil(series.count / series.step);
  [series.sum, series.min, series.max] = [0, 1, 2].map((k) => (series.step === 1 ? values : values.slice(k * bins, (k + 1) * bins)));
}

function mountScene(echarts, host, spec) {
  const { width, height } = spec.sizes;
  const picture = host.querySelector("img");
  const stage = Object.assign(document.createElement("div"), { role: "img", ariaLabel: picture.alt });
  stage.style.width = width + "px";
  host.append(stage);
  const chart = echarts.init(stage, null, { renderer: "svg", width, height });

  let colors, shown; // shown holds the marks of each layer
  const drawMarks = () => {
    const zooms = chart.getOption()?.dataZoom ?? [];
    shown = spec.layers.map((layer, i) => {
      const { start = 0, end = 100 } = zooms.find((z) => z.xAxisIndex === i) ?? {};
      const view = { from: start / 100, to: end / 100, width: spec.option.grid[i].width, axis: spec.option.xAxis[i] };
      return [
        ...(layer.series ? bars(layer.series, view, spec.sizes) : []),
        ...(layer.curves ? curves(layer.curves, view, layer.yLabels.length - 1) : []),
        ...(layer.cells ? cells(layer.cells, spec) : []),
        ...(layer.marks ?? []).map((mark, j) => ({ ...mark, at: spec.option.series[i].data[j].value })),
      ];
    });
    return spec.option.series.map((series, i) => ({
      ...series, clip: i > 0, progressive: 0, encode: { x: [0, 2], y: [1, 3] }, data: shown[i].map((mark) => mark.at),
      renderItem: ({ dataIndex }, api) => {
        const mark = shown[i][dataIndex];
        return mark && draw(mark, (point) => api.coord(point), spec, colors);
      },
    }));
  };
  const repaint = () => {
    const [r, g, b] = getComputedStyle(host).color.match(/[\d.]+/g)?.map(Number) ?? [];
    const wanted = r + g + b > 384 ? spec.dark : spec.light;
    if (wanted === colors) return;
    colors = wanted;
    chart.setOption({ ...frame(spec, colors, (layer, i) => shown[layer][i].tip), series: drawMarks() });
  };
  repaint();
  picture.style.display = "none";
  host.dataset.live = "true";

  chart.on("datazoom", () => chart.setOption({ series: drawMarks() }));
  chart.on("mouseout", () => chart.dispatchAction({ type: "downplay" }));
  chart.on("mouseover", ({ seriesIndex, dataIndex }) => {
    const group = shown[seriesIndex]?.[dataIndex].group;
    if (!group) return;
    const members = shown[seriesIndex].flatMap((mark, i) => (mark.group === group ? [i] : []));
    chart.dispatchAction({ type: "highlight", seriesIndex, dataIndex: members });
  });

  const retire = () => {
    chart.dispose();
    stage.remove();
    picture.style.display = "";
    delete host.dataset.live;
  };
  return { host, repaint, retire };
}

// A theme's style sheet arrives after the attribute that names it, so this looks again a little later.
function followTheme(charts) {
  const repaint = () => charts.forEach((chart) => chart.repaint());
  new MutationObserver(() => [0, 500].forEach((delay) => setTimeout(repaint, delay))).observe(document.body, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
  return charts;
}

// frame returns the option without its series: axes, zoom sliders and the tooltip.
function frame({ option, layers, sizes, sans, mono }, colors, tipOf) {
  const label = { color: colors[MUTED], fontSize: sizes.tickFont, fontFamily: sans, hideOverlap: true };
  const bare = { axisLine: { show: false }, axisTick: { show: false } };
  return {
    ...option,
    backgroundColor: "transparent",
    grid: option.grid.map((grid) => ({ ...grid, outerBoundsMode: "none" })),
    xAxis: option.xAxis.map((axis) => ({
      ...axis, ...bare, splitLine: { show: false },
      axisLabel: { ...label, formatter: count, showMinLabel: false, showMaxLabel: false },
    })),
    yAxis: option.yAxis.map((axis, i) => ({
      ...axis, ...bare, interval: layers[i].yStep, splitLine: { lineStyle: { color: colors[GRID] } },
      axisLabel: { ...label, formatter: (y) => layers[i].yLabels?.[Math.round(y / layers[i].yStep)] },
    })),
    dataZoom: option.dataZoom?.map((zoom) => {
      const { left, top, width, height } = option.grid[zoom.xAxisIndex];
      return {
        ...zoom, left: +left, width: +width, top: +top + +height + sizes.axis + 2, height: sizes.zoom - 8,
        minValueSpan: 4 * (layers[zoom.xAxisIndex].series?.step ?? 1),
        showDetail: false, showDataShadow: false, brushSelect: false, borderColor: colors[GRID],
        backgroundColor: "transparent", fillerColor: colors[MUTED] + "30",
        handleSize: "130%", handleStyle: { color: colors[PAPER], borderColor: colors[MUTED] },
      };
    }),
    tooltip: {
      confine: true, transitionDuration: 0, backgroundColor: colors[PAPER], borderColor: colors[MUTED],
      formatter: ({ seriesIndex, dataIndex }) => {
        const tip = Object.assign(document.createElement("div"), { className: "tensorrepl-tip" });
        tip.style.cssText = `white-space:pre;font:12px/1.5 ${mono};color:${colors[INK]}`;
        tip.textContent = tipOf(seriesIndex, dataIndex);
        return tip;
      },
    },
  };
}

// bars returns the marks for the part of a series that is in view.
function bars({ count: total, step, sum, min, max, noun, details }, view, sizes) {
  const [first, last] = [Math.floor(view.from * sum.length), Math.ceil(view.to * sum.length)];
  const stride = Math.max(Math.ceil((last - first) / Math.floor(view.width / sizes.bar)), 1);
  const top = Math.max(greatest(max), 1);
  const marks = [];
  for (let bin = Math.max(first - stride, 0); bin < last; bin += stride) {
    const part = (values) => values.slice(bin, bin + stride);
    const [from, to] = [bin * step, Math.min((bin + stride) * step, total)];
    const [mean, most] = [part(sum).reduce((a, b) => a + b) / (to - from), greatest(part(max))];
    const tip = to - from === 1
      ? `index ${from}\n${noun} ${count(most)}\n${details?.[from] ?? ""}`.trim()
      : `indices ${from} to ${to - 1}\n${noun} ${count(least(part(min)))} to ${count(most)}, mean ${mean.toFixed(1)}`;
    const box = (y0, y1, rest) => marks.push({ at: [from - 0.5, y0, to - 0.5, y1], color: MUTED, crisp: true, ...rest });
    box(0, mean, { fill: sizes.meanFill });
    box(mean, most, { fill: sizes.maxFill });
    box(0, top, { tip });
  }
  return marks;
}

// curves returns the lines, and over them a column for each place in view, which tells the values nearest to it.
function curves(all, { from, to, width, axis }, top) {
  const [first, last] = [from, to].map((share) => axis.min + share * (axis.max - axis.min));
  const stride = Math.ceil((last - first) / (width / 4));
  const marks = all.flatMap((curve) => curve.marks.map((mark) => ({ ...mark, at: [first, 0, last, top] })));
  for (let x = Math.floor(first); x <= last; x += stride) {
    const lines = all.filter((curve) => x <= curve.x.at(-1)).map(({ name, x: xs, texts }) => {
      const next = xs.findIndex((at) => at >= x);
      const nearest = next > 0 && x - xs[next - 1] < xs[next] - x ? next - 1 : next;
      return `${name}[${xs[nearest]}] = ${texts[nearest]}`;
    });
    marks.push({ at: [x - stride / 2, 0, x + stride / 2, top], color: MUTED, tip: lines.join("\n") });
  }
  return marks;
}

// cells returns a box for each cell of a heat map, as Cells.marks does.
function cells({ corner, size, rows, columns, shades, texts }, { looks, sizes }) {
  return texts.flatMap((text, i) => {
    if (!text) return [];
    const [row, column] = [Math.floor(i / columns.length), i % columns.length];
    const [x, y] = [corner[0] + column * size[0], corner[1] + row * size[1]];
    return { ...looks[sizes.shades + shades[i]], at: [x, y, x + size[0], y + size[1]], tip: `${rows[row]}, ${columns[column]}\n${text}` };
  });
}

function draw(mark, place, spec, colors) {
  let [[x0, y0], [x1, y1]] = [place(mark.at.slice(0, 2)), place(mark.at.slice(2))];
  const { shape = BOX, fill = 0, stroke = 0, align = 0, font } = mark;
  const color = colors[mark.color ?? INK];
  if (shape === TEXT) {
    const style = {
      text: mark.text, x: x0, y: y0, fill: color, align: ["left", "center", "right"][align], verticalAlign: "middle",
      fontSize: font.size, fontWeight: font.bold ? "bold" : "normal", fontFamily: font.mono ? spec.mono : spec.sans,
    };
    return { type: "text", style, silent: true, z2: 20, emphasisDisabled: true };
  }
  if (mark.crisp) [x0, x1] = [Math.round(x0), Math.round(x1)]; // neighbours then meet with no seam
  const [middle, neck] = [(x0 + x1) / 2, x1 - spec.sizes.arrow];
  const outline = {
    [BOX]: { type: "rect", shape: { x: x0, y: Math.min(y0, y1), width: x1 - x0, height: Math.abs(y1 - y0) } },
    [RULE]: { type: "line", shape: { x1: x0, y1: y0, x2: x1, y2: y1 } },
    [LINK]: {
      type: "path",
      shape: { pathData: `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${neck} ${y1}H${x1}m-5 -3.5l5 3.5l-5 3.5` },
    },
    [PATH]: {
      type: "path",
      shape: { pathData: mark.runs?.map((run) => "M" + run.map(place).join("L") + (run.length === 1 ? "h0.3" : "")).join("") },
    },
  }[shape];
  const inside = shape === BOX ? color : "none";
  return {
    ...outline,
    silent: !mark.tip,
    style: {
      fill: inside, fillOpacity: fill, stroke: stroke ? color : "none", lineWidth: stroke,
      lineDash: mark.dashed ? [spec.sizes.dash] : null, lineCap: "round", lineJoin: "round",
    },
    emphasis: { style: { fill: inside, fillOpacity: Math.min(fill + 0.18, 1), lineWidth: stroke * 2 } },
  };
}
