@import io.pinwatch.report.html.Words
@param java.util.List<io.pinwatch.run.Finding> findings
@param io.pinwatch.run.Job job
!{var kinds = new java.util.HashSet<io.pinwatch.run.Kind>();}
@for(var finding : Words.inOrder(findings, job))
  @if(kinds.add(finding.kind()))
    !{boolean over = Words.isOver(finding, job);}
    <span class="badge ${over ? "ended" : finding.severity().id()}" title="${finding.summary()}">${Words.title(finding.kind())}, ${over ? "over" : finding.severity().id()}</span>
  @endif
@else
  <span class="hint">none</span>
@endfor
