@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.PageLabels
@param io.pinwatch.run.Finding finding
@param boolean over
<section class="finding ${over ? "ended" : finding.severity().id()}" aria-label="Finding">
  <div class="tools">
    <span class="badge">${over ? "over, was " : ""}${finding.severity().id()}</span>
    <h2>${PageLabels.title(finding.kind())}</h2>
    <span class="hint">cause: ${finding.cause().id()}</span>
    @if(finding.wastedCoreSeconds() != null)
      <span class="waste">${PageLabels.coreTime(finding.wastedCoreSeconds())} wasted</span>
    @endif
  </div>
  <p>${Formats.visible(finding.summary())}</p>
  @template.facts(facts = PageLabels.evidence(finding))
  <p class="fix"><b>Fix:</b> @template.commands(prose = finding.fix())</p>
</section>
