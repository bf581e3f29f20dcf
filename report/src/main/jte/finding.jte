@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.PageLabels
@param io.pinwatch.run.Finding finding
@param boolean over
<section class="finding ${over ? "ended" : finding.severity().id()}" aria-label="Finding">
  <div class="tools">
    <span class="badge">${over ? "over, was " : ""}${finding.severity().id()}</span>
    <h2>${PageLabels.title(finding.kind())}</h2>
    <span class="hint">cause: ${finding.cause().id()}</span>
    @if(finding.expectedSpeedup() != null)
      <span class="waste" title="What the fix gains, for the time in which the finding held">Expected speedup ${Formats.factor(finding.expectedSpeedup())}</span>
    @endif
    @if(finding.wastedCoreSeconds() != null)
      <span class="waste">${Formats.coreTime(finding.wastedCoreSeconds())} wasted</span>
    @endif
  </div>
  <p>${Formats.visible(finding.summary())}</p>
  @template.facts(facts = PageLabels.evidence(finding))
  <p class="fix"><b>Fix:</b> @template.commands(prose = finding.fix())</p>
</section>
