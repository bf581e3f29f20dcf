// What every dashboard has: its frame, its variables, and the links to the others.
import type { Builder } from "@grafana/grafana-foundation-sdk/cog";
import {
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DashboardLinkType,
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  VariableHide,
  VariableRefresh,
  VariableSort,
  type Dashboard,
  type Panel,
  type VariableModel,
} from "@grafana/grafana-foundation-sdk/dashboard";

export const datasource = { type: "prometheus", uid: "${datasource}" };

export type Link = { title: string; url: string };

type Board = {
  name: string;
  title: string;
  description: string;
  variables: Builder<VariableModel>[];
  panels: Builder<Panel>[];
};

export function board({ name, title, description, variables, panels }: Board): Dashboard {
  const dashboard = new DashboardBuilder(`Pinwatch: ${title}`)
    .uid(`pinwatch-${name}`)
    .description(description)
    .tags(["pinwatch"])
    .refresh("5s")
    .time({ from: "now-15m", to: "now" })
    .tooltip(DashboardCursorSync.Crosshair)
    .link(
      new DashboardLinkBuilder("Pinwatch")
        .type(DashboardLinkType.Dashboards)
        .tags(["pinwatch"])
        .keepTime(true),
    )
    .variables([
      new DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"),
      ...variables,
    ]);
  panels.forEach((panel) => dashboard.withPanel(panel));
  const built = dashboard.build();
  built.panels?.forEach((panel, index) => (panel.id = index + 1));
  return built;
}

/** One value of a label. Queries match it with `=`. */
export function oneOf(label: string, title: string, series: string): QueryVariableBuilder {
  return new QueryVariableBuilder(label)
    .label(title)
    .datasource(datasource)
    .query(`label_values(${series}, ${label})`)
    .refresh(VariableRefresh.OnTimeRangeChanged)
    .sort(VariableSort.NaturalAsc);
}

/** Any values of a label, all at first. Queries match them with `=~`. */
export function anyOf(label: string, title: string, series: string): QueryVariableBuilder {
  return oneOf(label, title, series)
    .multi(true)
    .includeAll(true)
    .allValue(".*")
    .current({ text: "All", value: "$__all" });
}

/** Where Pinwatch's own pages are, for {@link toPage}. */
export function pagesUrl(): QueryVariableBuilder {
  return oneOf("url", "Pages", "pinwatch_pages_info").hide(VariableHide.HideVariable);
}

/** Links take the names of a table's columns. */
const cell = (column: string) => `\${__data.fields.${column}:percentencode}`;

function toBoard(name: string, title: string, labels: string[]): Link {
  const variables = labels.map((label) => `var-${label}=${cell(label)}`).join("&");
  return {
    title,
    url: `/d/pinwatch-${name}?\${datasource:queryparam}&\${__url_time_range}&${variables}`,
  };
}

export const toJob = toBoard("job", "Job dashboard", ["job_id"]);
export const toNode = toBoard("node", "Node dashboard", ["cluster", "node"]);
export const toPage: Link = {
  title: "The cause and the fix",
  url: `\${url:raw}/jobs/${cell("run_id")}`,
};
