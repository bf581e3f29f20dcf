@import io.pinwatch.report.Comparison
@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.PageData
@import io.pinwatch.report.html.RunPage
@param RunPage page
!{var runs = page.runs();}
@template.layout(title = page.title(), served = page.served(), live = page.live(), content = @`
  <div class="heading">
    <h1>${Formats.visible(page.title())}</h1>
    @if(runs.size() == 1 && runs.getFirst().job() != null)
      @template.state(state = runs.getFirst().job().state())
    @endif
    <div class="tools">
      <button data-save="runs-json" data-name="pinwatch.json">Download JSON</button>
    </div>
  </div>
  @if(runs.size() > 1)
    @template.comparison(comparison = Comparison.of(runs))
    <fieldset id="run-choice" class="run-choice tools" data-kept>
      <legend>One run in full</legend>
      @for(int at = 0; at < runs.size(); at++)
        <label class="button"><input type="radio" name="run" value="${at}" checked="${at == runs.size() - 1}"> ${Formats.visible(runs.get(at).name())}</label>
      @endfor
    </fieldset>
  @endif
  @for(int at = 0; at < runs.size(); at++)
    @template.run(run = runs.get(at), id = "run" + at)
  @endfor
  <data id="columns" value="${PageData.columns()}"></data>
  <data id="runs-json" value="${PageData.packedJson(runs)}"></data>
`)
