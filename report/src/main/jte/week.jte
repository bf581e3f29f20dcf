@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.WastePage
@param io.pinwatch.history.WasteReport report
!{var page = new WastePage(report, java.util.Map.of());}
!{var worst = report.rows().stream().filter(row -> row.wastedCoreSeconds() > 0).limit(3).toList();}
<section id="week" aria-label="The last week">
  <div>
    <h2>The last week <a class="hint" href="/waste">Who wasted most?</a></h2>
    @template.wasteTotals(total = report.total())
  </div>
  @if(!worst.isEmpty())
    <div>
      <h2>Worst causes</h2>
      @for(var row : worst)
        <p class="cause"><a href="${page.jobsOf(row)}">${page.title(row)}</a> <span>${Formats.coreTime(row.wastedCoreSeconds())}</span></p>
      @endfor
    </div>
  @endif
</section>
