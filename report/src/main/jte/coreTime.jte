@import io.pinwatch.report.CoreTimePart
@import io.pinwatch.report.Formats
@param io.pinwatch.report.CoreTimeSummary summary
@param String id
<section id="${id}" class="core-time" aria-label="Core time">
  <div class="tools">
    <h2>Where the core time went</h2>
    <span class="hint">${summary.whole()}</span>
  </div>
  @template.coreTimeBar(time = summary.total())
  <p class="parts">
    @for(var part : CoreTimePart.values())
      !{boolean now = summary.now() != null && CoreTimePart.in(summary.now()).contains(part);}
      @if(now || CoreTimePart.in(summary.total()).contains(part))
        <span title="${part.explanation}"><i class="${part.key()}"></i> ${part.title} <b>${Formats.percent(part.share(summary.total()))}</b>
          @if(summary.now() != null)<small>now ${Formats.percent(part.share(summary.now()))}</small>@endif</span>
      @endif
    @endfor
  </p>
  @if(!summary.balance().isEmpty())
    <p class="balance">${summary.balance()}</p>
  @endif
</section>
