@import io.pinwatch.report.Comparison
@import io.pinwatch.report.Formats
@import io.pinwatch.report.html.PageData
@import io.pinwatch.report.html.PageLabels
@param Comparison comparison
!{var rows = comparison.rows();}
!{var measures = PageLabels.measures(rows.stream().map(row -> row.run().metrics()).toList(), "load_balance", "useful_load_balance", "wait_ratio", "activity_ratio", "serial_share");}
<section id="comparison" aria-label="Side by side">
  <h2>Side by side</h2>
  <p class="hint">${comparison.basis() == null ? "Without a time for each run, there is no speedup." : "Each run is set against the first."} Threads are those that share the work.</p>
  <div class="scroll" tabindex="0">
    <table>
      <thead>
      <tr>
        <th scope="col">Run</th>
        <th scope="col">Threads</th>
        @if(comparison.basis() != null)
          <th scope="col">${comparison.basis().title()}</th>
          <th scope="col">Speedup</th>
          <th scope="col">Efficiency</th>
        @endif
        @for(var measure : measures)
          <th scope="col" title="${measure.explanation()}">${measure.title()}</th>
        @endfor
        <th scope="col" class="text">Findings</th>
      </tr>
      </thead>
      <tbody>
      @for(var row : rows)
        <tr>
          <th scope="row" class="name">${Formats.visible(row.run().name())}</th>
          <td>${Formats.number(row.threads())}</td>
          @if(comparison.basis() != null)
            <td>${Formats.seconds(row.seconds())}</td>
            <td>${Formats.factor(row.speedup())}</td>
            <td>${Formats.percent(row.efficiency())}</td>
          @endif
          @for(var measure : measures)
            <td>${measure.text(row.run().metrics())}</td>
          @endfor
          <td class="text badges">@template.badges(findings = row.run().findings(), job = row.run().job())</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
  <div id="scaling" class="charts" data-kept></div>
  <data id="points" value="${PageData.points(comparison)}"></data>
</section>
@if(!comparison.regions().isEmpty())
  @template.regionsByRun(comparison = comparison)
@endif
