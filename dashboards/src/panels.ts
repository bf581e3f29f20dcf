// The few shapes of panel that the dashboards are made of.
import * as common from "@grafana/grafana-foundation-sdk/common";
import {
  FieldColorBuilder,
  FieldColorModeId,
  ThresholdsConfigBuilder,
  ThresholdsMode,
} from "@grafana/grafana-foundation-sdk/dashboard";
import * as heatmap from "@grafana/grafana-foundation-sdk/heatmap";
import { DataqueryBuilder, PromQueryFormat } from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import * as table from "@grafana/grafana-foundation-sdk/table";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";
import { datasource, type Link } from "./board.js";

type Unit = "none" | "short" | "percentunit" | "s" | "ops" | "bytes";

/** `width` is in 24ths of the page. */
type About = { title: string; description: string; unit: Unit; width: number };

type AnyPanel =
  stat.PanelBuilder | table.PanelBuilder | timeseries.PanelBuilder | heatmap.PanelBuilder;

function described<P extends AnyPanel>(panel: P, about: About, height: number): P {
  panel.title(about.title).description(about.description).unit(about.unit);
  panel.datasource(datasource).span(about.width).height(height);
  return panel;
}

function query(expr: string, index = 0): DataqueryBuilder {
  return new DataqueryBuilder()
    .datasource(datasource)
    .refId(String.fromCharCode("A".charCodeAt(0) + index))
    .expr(expr);
}

/** One number, now. Where it has `badFrom`, it turns orange from that value on. */
export function figure(about: About & { expr: string; badFrom?: number }): stat.PanelBuilder {
  const bad = about.badFrom === undefined ? [] : [{ value: about.badFrom, color: "orange" }];
  return described(new stat.PanelBuilder(), about, 4)
    .withTarget(query(about.expr).instant())
    .graphMode(common.BigValueGraphMode.None)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .thresholds(
      new ThresholdsConfigBuilder()
        .mode(ThresholdsMode.Absolute)
        .steps([{ value: null, color: "text" }, ...bad]),
    );
}

/** Lines over time. `lines` maps each legend to its query. */
export function graph(about: About & { lines: Record<string, string> }): timeseries.PanelBuilder {
  const panel = described(new timeseries.PanelBuilder(), about, 8)
    .targets(
      Object.entries(about.lines).map(([legend, expr], index) =>
        query(expr, index).range().legendFormat(legend),
      ),
    )
    .min(0)
    .showPoints(common.VisibilityMode.Never)
    .legend(
      new common.VizLegendOptionsBuilder()
        .showLegend(true)
        .displayMode(common.LegendDisplayMode.List)
        .placement(common.LegendPlacement.Bottom),
    );
  return about.unit === "percentunit" ? panel.axisSoftMax(1) : panel;
}

/** Shares from 0 to 1 over time, a row for each series. */
export function bands(about: About & { expr: string; legend: string }): heatmap.PanelBuilder {
  return described(new heatmap.PanelBuilder(), about, 11)
    .withTarget(query(about.expr).range().legendFormat(about.legend))
    .maxDataPoints(180)
    .calculate(false)
    .rowsFrame(new heatmap.RowsHeatmapOptionsBuilder().layout(common.HeatmapCellLayout.Unknown))
    .yAxis(new heatmap.YAxisConfigBuilder().axisPlacement(common.AxisPlacement.Left).reverse(true))
    .cellValues(new heatmap.CellValuesBuilder().unit(about.unit))
    .cellGap(0)
    .color(
      new heatmap.HeatmapColorOptionsBuilder()
        .mode(heatmap.HeatmapColorMode.Scheme)
        .scheme("Viridis")
        .steps(64)
        .min(0)
        .max(1),
    );
}

function rows(about: About, expr: string): table.PanelBuilder {
  return described(new table.PanelBuilder(), about, 9).withTarget(
    query(expr).instant().format(PromQueryFormat.Table),
  );
}

type List = About & {
  expr: string;
  /** The labels to show, in order, and the links behind each. */
  columns: Record<string, Link[]>;
  /** The heading of the value, by which the rows are sorted. Without one, it is not shown. */
  value?: string;
  whenEmpty: string;
};

/** A row for each series, now. */
export function list(about: List): table.PanelBuilder {
  const names = [...Object.keys(about.columns), "Value"];
  const panel = rows(about, about.expr)
    .noValue(about.whenEmpty)
    .filterable(true)
    .withTransformation({
      id: "organize",
      options: {
        excludeByName: { Time: true, Value: about.value === undefined },
        indexByName: Object.fromEntries(names.map((name, index) => [name, index])),
        renameByName: { Value: about.value },
      },
    })
    // A label that a row lacks is blank, and one that is a number keeps its digits.
    .overrideByFieldType("string", [
      { id: "noValue", value: " " },
      { id: "unit", value: "string" },
    ]);
  for (const [column, links] of Object.entries(about.columns)) {
    if (links.length > 0) {
      panel.overrideByName(column, [{ id: "links", value: links }]);
    }
  }
  return about.value === undefined
    ? panel
    : panel.sortBy([new common.TableSortByFieldStateBuilder().displayName(about.value).desc(true)]);
}

/** Shares from 0 to 1, now, with one label down the side and another along the top. */
export function matrix(about: About & { expr: string; down: string; along: string }) {
  return rows(about, about.expr)
    .height(11)
    .withTransformation({
      id: "convertFieldType",
      options: { conversions: [{ targetField: about.along, destinationType: "number" }] },
    })
    .withTransformation({ id: "sortBy", options: { sort: [{ field: about.along }] } })
    .withTransformation({
      id: "groupingToMatrix",
      options: {
        rowField: about.down,
        columnField: about.along,
        valueField: "Value",
        emptyValue: "null",
      },
    })
    .min(0)
    .max(1)
    .decimals(0)
    .minWidth(55)
    .colorScheme(new FieldColorBuilder().mode(FieldColorModeId.ContinuousBlPu))
    .cellOptions({ type: common.TableCellDisplayMode.ColorBackground })
    .overrideByName(`${about.down}\\${about.along}`, [
      { id: "custom.cellOptions", value: { type: "auto" } },
      { id: "custom.width", value: 220 },
    ]);
}
