@import io.pinwatch.history.Dimension
@import io.pinwatch.report.html.WastePage
@import java.util.Map
@param WastePage page
!{var report = page.report();}
@template.layout(title = "Waste", served = true, live = false, content = @`
  <div class="heading">
    <h1>Waste</h1>
    <span class="hint">${page.dates()}</span>
    <nav class="tools choices" aria-label="Span">
      @for(var span : WastePage.SPANS)
        <a class="button" href="${page.with(Map.of("since", span.getValue(), "until", ""))}" aria-current="${page.spans(span.getValue()) ? "true" : null}">${span.getKey()}</a>
      @endfor
    </nav>
  </div>
  @if(report.catchingUp())
    <p class="note">The history is catching up, so the totals may be too low.</p>
  @endif
  <section id="totals" aria-label="Totals">
    @if(report.total().key() != null)
      <h2><span class="capital">${report.by().id()}</span> ${page.title(report.total())} <a class="hint" href="${page.with(Map.of("key", ""))}">See all</a></h2>
    @endif
    @if(report.total().jobs() == 0)
      <p>No job ran on these days.</p>
    @else
      @template.wasteTotals(total = report.total())
      @template.wasteTrend(page = page)
      <details id="days">
        <summary>The days as a table</summary>
        @template.wasteTable(page = page, byDay = true)
      </details>
    @endif
  </section>
  <section id="rows" aria-label="Totals by ${report.by().id()}">
    <div class="heading">
      <nav class="tools choices" aria-label="Group by">
        By
        @for(var by : Dimension.values())
          <a class="button" href="${page.with(Map.of("by", by.id(), "key", ""))}" aria-current="${by == report.by() ? "true" : null}">${by.id()}</a>
        @endfor
      </nav>
      <div class="tools"><a id="csv" class="button" href="${page.csv()}" download>Download CSV</a></div>
    </div>
    @if(report.rows().isEmpty())
      <p>No job of these days has ${report.by() == Dimension.ACCOUNT ? "an" : "a"} ${report.by() == Dimension.CAUSE ? "finding" : report.by().id()}.</p>
    @else
      @template.wasteTable(page = page, byDay = false)
      <p class="note">
        Choose a name to see its jobs.
        @if(report.more())These ${WastePage.ROWS} wasted most; the CSV has the rest too.@endif
        @if(report.by() == Dimension.CAUSE)Granted, CPU and useful time are those of the jobs that had the cause, so a job may count in several rows.@endif
      </p>
    @endif
  </section>
`)
