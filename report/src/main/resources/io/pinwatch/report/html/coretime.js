// Where the core time went over the run's time, as stacked areas that count cores.

class CoreTimeChart extends LineChart {
  /** @type {Moment[]} */
  moments = [];

  /** @type {Column[]} */
  parts = [];

  /** @type {(moments: Moment[], parts: Column[]) => void} */
  showParts(moments, parts) {
    this.moments = moments;
    this.parts = parts;
    // Each area reaches from the axis to the top of its part, so the highest is drawn first.
    const tops = parts.map((_, at) =>
      moments.map(({ core_time: time }) =>
        time ? parts.slice(0, at + 1).reduce((sum, { key }) => sum + (time[key] ?? 0), 0) : null,
      ),
    );
    this.setData([moments.map((moment) => moment.seconds), ...tops.reverse()]);
  }

  options() {
    const areas = this.parts.map(({ key }) => ({
      width: 0,
      fill: () => themeColour(key),
      points: { show: false },
    }));
    return { ...super.options(), series: [{}, ...areas.reverse()] };
  }

  /** @param {uPlot} plot */
  read(plot) {
    const at = Math.min(plot.cursor.idx ?? Infinity, this.moments.length - 1);
    const { seconds, core_time: time } = this.moments[at];
    const shown = this.parts.filter(({ key }) => (time?.[key] ?? 0) >= 0.005);
    this.readout.replaceChildren(
      ...shown.map(({ key, title }) =>
        el("span", {}, el("i", { class: key }), ` ${title} ${time?.[key]?.toFixed(2)}`),
      ),
      el("span", {}, `at ${clock(seconds)}`),
    );
  }
}
