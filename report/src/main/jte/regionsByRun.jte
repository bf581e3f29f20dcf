@import io.pinwatch.report.MetricColumn
@import io.pinwatch.report.Comparison
@import io.pinwatch.report.Formats
@param Comparison comparison
!{var limit = comparison.firstToStopScaling();}
!{var measures = MetricColumn.known(MetricColumn.REGIONS, comparison.regions().stream().flatMap(row -> row.byRun().values().stream()).toList());}
<section id="regions-by-run" aria-label="Regions × runs">
  <h2>Regions × runs</h2>
  @if(limit != null)
    <p class="verdict">
      First to stop scaling: <b>${Formats.visible(limit.region().function())}</b>@if(limit.region().location() != null) at ${Formats.visible(limit.region().location())}@endif, with an efficiency of
      ${Formats.percent(limit.region().scalingEfficiency())} in run ${Formats.visible(limit.run().name())}.
    </p>
  @endif
  @for(var measure : measures)
    <details class="table" open="${measure.key().equals("wall_seconds") || measure.key().equals("scaling_efficiency")}">
      <summary><h3>${measure.title()}</h3><span class="hint">${measure.explanation()}</span></summary>
      <div class="scroll tall" tabindex="0">
        <table>
          <thead>
          <tr>
            <th scope="col">Region</th>
            @for(var row : comparison.rows())
              <th scope="col">${Formats.visible(row.run().name())}</th>
            @endfor
          </tr>
          </thead>
          <tbody>
          @for(var row : comparison.regions())
            <tr>
              <th scope="row" class="name">${Formats.visible(row.function())} <small>${row.location() == null ? "" : Formats.visible(row.location())}</small></th>
              @for(int at = 0; at < comparison.rows().size(); at++)
                !{var region = row.byRun().get(at);}
                <td data-bar="${region != null && measure.unit() == MetricColumn.Unit.RATIO ? measure.text(region) : null}">${region == null ? "" : measure.text(region)}</td>
              @endfor
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    </details>
  @endfor
</section>
