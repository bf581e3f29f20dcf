@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.ClusterPage
@import io.pinwatch.report.html.PageLinks
@import io.pinwatch.report.html.PageLabels
@param ClusterPage page
!{var list = page.list();}
!{var rows = list.jobs();}
!{var measures = PageLabels.measures(rows.stream().map(row -> row.metrics()).toList(), "wall_seconds", "load_balance", "wait_ratio");}
!{boolean owned = rows.stream().anyMatch(row -> !ClusterPage.owner(row).isEmpty());}
!{int end = list.offset() + rows.size();}
@template.layout(title = "Jobs", served = true, live = true, content = @`
  <div class="heading">
    <h1>Jobs</h1>
    <form id="search" role="search" action="/" data-kept>
      <input type="search" name="q" value="${page.search()}" size="38" placeholder="Search by job, name, user or node:NAME" aria-label="Search by job, name, program, user or node">
    </form>
    <div id="upload" class="tools" data-kept>
      <span class="hint">A MAQAO report or a saved run; or drop it on this page</span>
      <input type="file" multiple hidden>
      <button>Upload a report</button>
    </div>
  </div>
  <div id="uploads" role="status" data-kept></div>
  @if(page.week() != null && page.week().total().jobs() > 0)
    @template.week(report = page.week())
  @endif
  <form id="jobs" action="/compare" autocomplete="off" data-most="${ClusterPage.ROWS}">
    <section aria-label="Jobs">
      @if(!page.filters().isEmpty())
        <p id="filters" class="hint">Only jobs with
          @for(var filter : page.filters().entrySet())<span class="badge ended">${filter.getKey()} ${Formats.visible(filter.getValue())}</span> @endfor
          <a href="/">See all jobs.</a>
        </p>
      @endif
      @if(rows.isEmpty() && list.total() == 0 && page.isWholeList())
        <p id="empty">No jobs yet. A job appears here within seconds of starting on a watched node.</p>
      @elseif(rows.isEmpty())
        <p id="empty">No job matches. <a href="/">See all jobs.</a></p>
      @else
        <p class="hint">Running jobs come first, then recent ones; in each, the worst waste first. Waste is the core time that the findings cost.</p>
        <div id="list" class="scroll">
          <table>
            <thead>
            <tr>
              <th scope="col">Job</th>
              <th scope="col" class="text">State and start</th>
              <th scope="col" class="text">Findings</th>
              <th scope="col">Waste</th>
              @if(owned)<th scope="col" class="text">Owner</th>@endif
              <th scope="col">Nodes</th>
              <th scope="col">Threads</th>
              @for(var measure : measures)
                <th scope="col" title="${measure.explanation()}">${measure.title()}</th>
              @endfor
              </tr>
            </thead>
            <tbody>
            @for(var row : rows)
              !{String id = row.job().id();}
              !{String link = PageLinks.job(row.job().permanentId());}
              <tr id="${link}">
                <th scope="row">
                  <div class="job">
                    <input type="checkbox" name="job" value="${row.job().permanentId()}" aria-label="Compare ${id}">
                    !{String name = Formats.visible(ClusterPage.title(row));}
                    !{String detail = Formats.visible(ClusterPage.subtitle(row));}
                    <span title="${name}, ${detail}"><a href="${link}">${name}</a> <small>${detail}</small></span>
                  </div>
                </th>
                <td class="text">@if(row.uploaded())<span class="badge ended">uploaded</span>@else@template.state(job = row.job())@endif<br><small>${PageLabels.minute(row.job().startedAt())}</small></td>
                <td class="text badges">@template.badges(findings = row.findings(), job = row.job())</td>
                <td>${row.wastedCoreSeconds() > 0 ? Formats.coreTime(row.wastedCoreSeconds()) : ""}</td>
                @if(owned)<td class="text">${Formats.visible(ClusterPage.owner(row))}</td>@endif
                <td>${Formats.number(row.metrics().nodes())}</td>
                <td>${Formats.number(row.metrics().threads())}</td>
                @for(var measure : measures)
                  <td>${measure.text(row.metrics())}</td>
                @endfor
                </tr>
            @endfor
            </tbody>
          </table>
        </div>
      @endif
      @if(list.catchingUp())
        <p id="catching-up" class="hint">The history is catching up, so some jobs may be missing or out of date.</p>
      @endif
      <div id="paging" class="heading">
        <div id="ticks" class="ticks" data-kept>
          <button id="compare" disabled>Compare the ticked jobs</button>
          <button id="untick" type="button" hidden>Clear</button>
        </div>
        <nav class="tools" aria-label="Pages">
          @if(!rows.isEmpty())<span id="range" class="hint">${list.offset() + 1} to ${end} of ${list.more() ? "over " : ""}${list.total()}</span>@endif
          @if(list.offset() > 0)<a id="previous" class="button" href="${page.from(Math.max(0, list.offset() - list.limit()))}">Previous</a>@endif
          @if(end < list.total())<a id="next" class="button" href="${page.from(end)}">Next</a>@endif
        </nav>
      </div>
    </section>
  </form>
`)
