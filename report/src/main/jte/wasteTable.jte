@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.WastePage
@import java.util.Map
@param WastePage page
@param boolean byDay
<div class="scroll">
  <table>
    <thead>
    <tr>
      <th scope="col" class="capital">${byDay ? "day" : page.report().by().id()}</th>
      <th scope="col">Wasted</th>
      <th scope="col">Of granted</th>
      <th scope="col">Granted</th>
      <th scope="col">CPU time</th>
      <th scope="col">Useful</th>
      <th scope="col">Jobs</th>
      @if(!byDay)<td></td>@endif
    </tr>
    </thead>
    <tbody>
    @for(var row : byDay ? page.report().days().reversed() : page.report().rows())
      <tr>
        <th scope="row" class="name">@if(byDay)${row.key()}@else<a href="${page.jobsOf(row)}">${page.title(row)}</a>@endif</th>
        <td>${Formats.coreTime(row.wastedCoreSeconds())}</td>
        <td>${WastePage.ofGranted(row.wastedCoreSeconds(), row)}</td>
        <td>${Formats.coreTime(row.allocatedCoreSeconds())}</td>
        <td>${Formats.coreTime(row.cpuSeconds())}</td>
        <td>${Formats.coreTime(row.usefulSeconds())}</td>
        <td>${row.jobs()}</td>
        @if(!byDay)<td><a href="${page.with(Map.of("key", row.key()))}">Trend</a></td>@endif
      </tr>
    @endfor
    </tbody>
  </table>
</div>
