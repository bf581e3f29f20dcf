@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.PageLinks
@import java.util.Map
@param io.pinwatch.report.html.NodesPage page
!{var list = page.list();}
!{boolean clusters = list.rows().stream().map(row -> row.cluster()).distinct().count() > 1;}
@template.layout(title = "Nodes", served = true, live = true, content = @`
  <div class="heading">
    <h1>Nodes</h1>
    <form id="search" role="search" action="/nodes" data-kept>
      <input type="search" name="q" value="${page.search()}" placeholder="Search by name" aria-label="Search by name">
      @if(page.troubledOnly())<input type="hidden" name="troubled" value="yes">@endif
    </form>
    <nav class="tools choices" aria-label="Which nodes">
      <a class="button" href="${page.firstPage(false)}" aria-current="${page.troubledOnly() ? null : "true"}">All: ${list.total()}</a>
      <a id="troubled" class="button" href="${page.firstPage(true)}" aria-current="${page.troubledOnly() ? "true" : null}">With a problem: ${list.troubled()}</a>
    </nav>
  </div>
  @if(!list.whole())
    <p id="partial" class="note" role="status">Part of the analysis is loading its state or does not answer, so some nodes are missing.</p>
  @endif
  <section id="slow" aria-label="Slow nodes">
    <h2>Slow again and again</h2>
    @if(page.slow() == null)
      <p class="hint">Unknown for now: the history's database does not answer.</p>
    @elseif(page.slow().isEmpty())
      <p class="hint">In the last 30 days, no node was the busiest one of uneven jobs more often than chance explains.</p>
    @else
      <p class="hint">In the last 30 days, the other nodes of uneven jobs waited for these more often than chance explains. If the jobs are of several programs, check the node's clock speed and hardware.</p>
      @for(var node : page.slow())
        <p>
          <a href="${PageLinks.of("/", Map.of("q", "busiest:" + node.name()))}">${Formats.visible(node.name())}</a>
          was the busiest in <b>${node.busiestIn()}</b> of its ${node.unevenJobs()} uneven jobs. Chance would give ${Formats.number(node.expected())}.
        </p>
      @endfor
    @endif
  </section>
  <section id="node-list" aria-label="Nodes">
    @if(list.rows().isEmpty())
      <p>No node ${list.total() == 0 && page.search().isBlank() ? "has reported yet" : "matches"}.</p>
    @else
      <div class="scroll">
        <table>
          <thead>
          <tr>
            <th scope="col">Node</th>
            <th scope="col">Jobs</th>
            <th scope="col">PUs</th>
            <th scope="col" title="The mean over its PUs, in the last seconds">Busy</th>
            <th scope="col" title="The part of its CPU time that a hypervisor gave to others, in the last seconds">Steal</th>
            <th scope="col" class="text">Collector</th>
            <th scope="col" class="text">Problems and limits</th>
          </tr>
          </thead>
          <tbody>
          @for(var row : list.rows())
            <tr>
              <th scope="row" class="name"><a href="${PageLinks.of("/", Map.of("node", row.name()))}">${Formats.visible(row.name())}</a> @if(clusters)<small>${Formats.visible(row.cluster())}</small>@endif</th>
              <td>@if(row.jobs() != null)<a href="${PageLinks.of("/", Map.of("node", row.name(), "state", "running"))}">${row.jobs()} running</a>@endif</td>
              <td>${row.pus()}</td>
              <td>${Formats.percent(row.busyRatio())}</td>
              <td>${Formats.percent(row.stealRatio())}</td>
              <td class="text">
                @if(row.silentSeconds() == null)
                  <span class="badge running">reporting</span> <small>for ${Formats.seconds(row.collectorSeconds())}</small>
                @else
                  <span class="badge warning">silent</span> <small>for ${Formats.seconds(row.silentSeconds())}</small>
                @endif
              </td>
              <td class="text problems">
                @for(String problem : row.problems())<b>${Formats.visible(problem)}</b> @endfor
                @for(String note : row.notes())<small>${Formats.visible(note)}</small> @endfor
              </td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
    @if(!page.first() || list.more())
      <nav id="paging" class="heading" aria-label="Pages">
        @if(!page.first())<a class="button" href="${page.firstPage(page.troubledOnly())}">First page</a>@endif
        @if(list.more())<a id="next" class="button" href="${page.nextPage()}">Next</a>@endif
      </nav>
    @endif
  </section>
`)
