@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.WastePage
@param WastePage page
!{double highest = page.highest();}
@if(highest > 0)
  <figure class="trend">
    <figcaption class="hint">By day; the top is ${Formats.coreTime(highest)}</figcaption>
    <%-- Each day is 10 wide. The drawing is flipped, so that the bars rise from its foot. --%>
    <svg role="img" aria-label="Granted, useful and wasted core time by day" viewBox="0 0 ${10 * page.dayCount()} 1000" preserveAspectRatio="none">
      @for(var day : page.report().days())
        <g transform="translate(${10 * page.position(day)} 1000) scale(1 -1)">
          <title>${day.key()}: ${Formats.coreTime(day.wastedCoreSeconds())} wasted</title>
          @if(day.allocatedCoreSeconds() != null)<rect class="idle" x="1" width="8" height="${Math.round(1000 * day.allocatedCoreSeconds() / highest)}"></rect>@endif
          @if(day.usefulSeconds() != null)<rect class="useful" x="1" width="4" height="${Math.round(1000 * day.usefulSeconds() / highest)}"></rect>@endif
          <rect class="wasted" x="5" width="4" height="${Math.round(1000 * day.wastedCoreSeconds() / highest)}"></rect>
        </g>
      @endfor
    </svg>
    <p class="hint"><span>${WastePage.date(page.report().since())}</span><span>${WastePage.date(page.report().until() - 1)}</span></p>
  </figure>
@endif
