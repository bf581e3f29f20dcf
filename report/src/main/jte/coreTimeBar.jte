@import io.pinwatch.report.CoreTimePart
@import io.pinwatch.report.Formats
@param io.pinwatch.run.CoreTime time
<%-- SVG, since the content security policy refuses widths in style attributes. --%>
@if(time != null)
  !{double start = 0;}
  <svg class="split" role="img" aria-label="${io.pinwatch.report.html.PageLabels.split(time)}">
    @for(var part : CoreTimePart.in(time))
      <rect class="${part.key()}" x="${Formats.percent(start)}" width="${Formats.percent(part.share(time))}" height="100%"><title>${part.title} ${Formats.percent(part.share(time))}</title></rect>
      !{start += part.share(time);}
    @endfor
  </svg>
@endif
