@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.WastePage
@param io.pinwatch.history.WasteRow total
!{String useful = WastePage.ofGranted(total.usefulSeconds(), total);}
!{String wasted = WastePage.ofGranted(total.wastedCoreSeconds(), total);}
<dl class="totals parts">
  <div>
    <dt><i class="idle"></i> Granted</dt>
    <dd><b>${total.allocatedCoreSeconds() == null ? "unknown" : Formats.coreTime(total.allocatedCoreSeconds())}</b></dd>
    <dd class="hint">to ${total.jobs()} ${total.jobs() == 1 ? "job" : "jobs"}</dd>
  </div>
  <div>
    <dt><i class="useful"></i> Useful</dt>
    <dd><b>${total.usefulSeconds() == null ? "unknown" : Formats.coreTime(total.usefulSeconds())}</b></dd>
    <dd class="hint">@if(!useful.isEmpty())${useful} was seen to do useful work@endif</dd>
  </div>
  <div>
    <dt><i class="wasted"></i> Wasted</dt>
    <dd><b>${Formats.coreTime(total.wastedCoreSeconds())}</b></dd>
    <dd class="hint">@if(!wasted.isEmpty())${wasted} would come back with the fixes@endif</dd>
  </div>
</dl>
