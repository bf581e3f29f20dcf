@import io.pinwatch.report.Comparison
@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.Download
@import io.pinwatch.report.html.PageData
@import io.pinwatch.report.html.RunPage
@import java.util.List
@param RunPage page
!{var runs = page.runs();}
!{var downloads = page.downloads();}
@template.layout(title = page.title(), served = page.served(), live = page.live(), content = @`
  <div class="heading">
    <h1>${Formats.visible(page.title())}</h1>
    @if(runs.size() == 1 && runs.getFirst().job() != null)
      @template.state(job = runs.getFirst().job())
    @endif
    @if(page.reportQuery() != null)
      <a href="/compare?${page.reportQuery()}">All runs of this report, side by side</a>
    @endif
    <nav id="downloads" class="tools" aria-label="Downloads">
      <span class="hint">Download</span>
      @for(var file : downloads)
        @if(page.served())
          <a class="button" href="/download/${file.fileName()}?${page.query()}" download>${file.label()}</a>
        @else
          <button data-save="${file.fileName()}">${file.label()}</button>
        @endif
      @endfor
    </nav>
  </div>
  @if(runs.size() > 1)
    @template.comparison(comparison = Comparison.of(runs), query = page.query())
    <fieldset id="run-choice" class="run-choice tools" data-kept>
      <legend>One run in full</legend>
      @for(int at = 0; at < runs.size(); at++)
        <label class="button"><input type="radio" name="run" value="${at}" checked="${at == runs.size() - 1}"> ${Formats.visible(runs.get(at).name())}</label>
      @endfor
    </fieldset>
  @endif
  @for(int at = 0; at < runs.size(); at++)
    @template.run(run = runs.get(at), id = "run" + at, served = page.served(), earlier = page.earlierRunsAddress())
  @endfor
  @if(page.served())
    <data id="address" value="${page.permanentAddress()}"></data>
  @endif
  <data id="columns" value="${PageData.columns()}"></data>
  @for(var file : page.served() ? List.of(Download.JSON) : downloads)
    ${PageData.packed(runs, file)}
  @endfor
`)
