@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.PageLabels
@import io.pinwatch.report.html.PageLinks
@import io.pinwatch.run.Phrases
@param io.pinwatch.run.Finding finding
@param boolean over
@param boolean served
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
  @if(!finding.neighbours().isEmpty())
    <ul aria-label="Neighbours">
      @for(var other : finding.neighbours())
        <li>
          ${Phrases.count(other.pus(), "PU")} taken by
          @if(served && other.runId() != null)
            <a href="${PageLinks.job(other.runId())}">${Formats.visible(other.label())}</a>
          @else
            ${Formats.visible(other.label())}
          @endif
        </li>
      @endfor
    </ul>
  @endif
  @template.facts(facts = PageLabels.evidence(finding))
  <p class="fix"><b>Fix:</b> @template.commands(prose = finding.fix())</p>
</section>
