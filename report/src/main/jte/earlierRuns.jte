@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.ClusterPage
@import io.pinwatch.report.html.PageLabels
@import io.pinwatch.report.html.PageLinks
@param io.pinwatch.report.html.EarlierRunsPage page
@template.layout(title = "Earlier runs", served = true, live = page.mayChange(), content = @`
  @if(page.runs() == null || page.runs().earlier().isEmpty())
    <p class="note">The history has no earlier run of this job.</p>
  @else
    <section id="earlier-runs" aria-label="Earlier runs">
      <h2>Since earlier runs</h2>
      <p class="hint">The same owner's last runs of this job. A change in time is a gain only if the input was the same.</p>
      @for(var run : page.runs().earlier())
        <div class="earlier-run">
          <p>
            <a href="${PageLinks.job(run.job().permanentId())}">${Formats.visible(ClusterPage.title(run))}</a>
            <small>${PageLabels.minute(run.job().startedAt())}</small>
            <a class="hint" href="${page.comparison(run)}">Compare</a>
          </p>
          @template.facts(facts = page.changesSince(run))
        </div>
      @endfor
    </section>
  @endif
`)
