@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.ClusterPage
@import io.pinwatch.report.html.PageLinks
@import io.pinwatch.report.html.PageLabels
@param ClusterPage page
!{var measures = PageLabels.measures(page.rows().stream().map(ClusterPage.Row::metrics).toList(), "wall_seconds", "load_balance", "wait_ratio");}
!{boolean owned = page.rows().stream().anyMatch(row -> !row.owner().isEmpty());}
!{int end = page.offset() + page.rows().size();}
@template.layout(title = "Jobs", served = true, live = true, content = @`
  <div class="heading">
    <h1>Jobs</h1>
    <form id="search" role="search" action="/" data-kept>
      <input type="search" name="q" value="${page.search()}" size="38" placeholder="Search by job, program, user or node" aria-label="Search by job, program, user or node">
    </form>
    <div id="upload" class="tools" data-kept>
      <span class="hint">A MAQAO report or a saved run; or drop it on this page</span>
      <input type="file" multiple hidden>
      <button>Upload a report</button>
    </div>
  </div>
  <div id="uploads" role="status" data-kept></div>
  <form id="jobs" action="/compare">
    <section aria-label="Jobs">
      @if(page.rows().isEmpty() && page.total() == 0 && page.search().isBlank())
        <p id="empty">No jobs yet. A job appears here within seconds of starting on a watched node.</p>
      @elseif(page.rows().isEmpty())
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
            @for(var row : page.rows())
              !{String id = row.job().id();}
              !{String link = PageLinks.job(row.job().permanentId());}
              <tr id="${link}">
                <th scope="row">
                  <div class="job">
                    <input type="checkbox" name="job" value="${row.job().permanentId()}" aria-label="Compare ${id}">
                    !{String name = Formats.visible(row.uploaded() && !row.program().isBlank() ? row.program() : id);}
                    !{String detail = Formats.visible(row.uploaded() ? id : row.program());}
                    <span title="${name}, ${detail}"><a href="${link}">${name}</a> <small>${detail}</small></span>
                  </div>
                </th>
                <td class="text">@if(row.uploaded())<span class="badge ended">uploaded</span>@else@template.state(job = row.job())@endif<br><small>${PageLabels.minute(row.job().startedAt())}</small></td>
                <td class="text badges">@template.badges(findings = row.findings(), job = row.job())</td>
                <td>${row.wastedCoreSeconds() > 0 ? PageLabels.coreTime(row.wastedCoreSeconds()) : ""}</td>
                @if(owned)<td class="text">${Formats.visible(row.owner())}</td>@endif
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
      @if(page.listedSince() != null)
        <p id="unlisted" class="hint">The list is full, so jobs that ended before ${PageLabels.minute(page.listedSince())} may be missing. They still open at <code>/jobs/ID</code>.</p>
      @endif
      <div id="paging" class="heading">
        <button id="compare" disabled data-kept>Compare the ticked jobs</button>
        <nav class="tools" aria-label="Pages">
          @if(!page.rows().isEmpty())<span id="range" class="hint">${page.offset() + 1} to ${end} of ${page.total()}</span>@endif
          @if(page.offset() > 0)<a id="previous" class="button" href="${PageLinks.search(page.search(), Math.max(0, page.offset() - ClusterPage.ROWS))}">Previous</a>@endif
          @if(end < page.total())<a id="next" class="button" href="${PageLinks.search(page.search(), page.offset() + ClusterPage.ROWS)}">Next</a>@endif
        </nav>
      </div>
    </section>
  </form>
`)
