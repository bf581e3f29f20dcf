@import io.pinwatch.report.html.PageLabels
@param java.util.List<io.pinwatch.run.Finding> findings
@param io.pinwatch.run.Job job
!{var kinds = new java.util.HashSet<io.pinwatch.run.Kind>();}
@for(var finding : PageLabels.inOrder(findings, job))
  @if(kinds.add(finding.kind()))
    !{boolean over = PageLabels.isOver(finding, job);}
    <span class="badge ${over ? "ended" : finding.severity().id()}" title="${finding.summary()}">${PageLabels.title(finding.kind())}, ${over ? "over" : finding.severity().id()}</span>
  @endif
@else
  <span class="hint">none</span>
@endfor
