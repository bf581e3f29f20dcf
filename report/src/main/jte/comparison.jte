@import io.pinwatch.report.Comparison
@import io.pinwatch.report.CoreTimePart
@import io.pinwatch.report.Formats
@import io.pinwatch.report.RunChanges
@import io.pinwatch.report.Verdict
@import io.pinwatch.report.html.PageLinks
@import io.pinwatch.report.html.PageData
@import io.pinwatch.report.html.PageLabels
@import io.pinwatch.run.CoreTime
@param Comparison comparison
@param String query
!{var rows = comparison.rows();}
!{var measures = PageLabels.measures(rows.stream().map(row -> row.run().metrics()).toList(), "useful_load_balance", "load_balance", "wait_ratio", "parallel_efficiency", "serial_share");}
!{boolean timed = rows.stream().anyMatch(row -> CoreTime.of(row.run().metrics()) != null);}
<section id="comparison" aria-label="Side by side">
  <h2>Side by side</h2>
  <p class="hint">${comparison.basis() == null ? "Without a time for each run, there is no speedup." : "Each run is set against the first, the baseline."}
    ${comparison.hasUnfinishedRuns() ? "A job that has not ended has no speedup." : ""} Threads are those that share the work.</p>
  <div class="scroll" tabindex="0">
    <table>
      <thead>
      <tr>
        <th scope="col">Run</th>
        <th scope="col">Threads</th>
        @if(comparison.basis() != null)
          <th scope="col">${comparison.basis().title()}</th>
          <th scope="col">Speedup</th>
        @endif
        @if(comparison.basis() != null && comparison.scaling())
          <th scope="col">Efficiency</th>
        @endif
        @if(timed)
          <th scope="col" class="text">Core time</th>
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
          !{var job = row.run().job();}
          <th scope="row" class="name">
            @if(query != null && job != null)
              <a href="${PageLinks.job(job.permanentId())}">${Formats.visible(row.run().name())}</a>
            @else
              ${Formats.visible(row.run().name())}
            @endif
            @if(job != null)
              <br><small>${Formats.time(job.startedAt())}</small>
              @if(job.state() != io.pinwatch.run.Job.State.ENDED)@template.state(job = job)@endif
              @if(query != null && !job.equals(rows.getFirst().run().job()))
                <small><a href="/compare?${PageLinks.withBaseline(query, job.permanentId())}">Use as baseline</a></small>
              @endif
            @endif
          </th>
          <td>${Formats.number(row.threads())}</td>
          @if(comparison.basis() != null)
            <td>${Formats.seconds(row.seconds())}</td>
            <td>${Formats.factor(row.speedup())}</td>
          @endif
          @if(comparison.basis() != null && comparison.scaling())
            <td>${Formats.percent(row.efficiency())}</td>
          @endif
          @if(timed)
            <td>@template.coreTimeBar(time = CoreTime.of(row.run().metrics()))</td>
          @endif
          @for(var measure : measures)
            <td>${measure.text(row.run().metrics())}</td>
          @endfor
          <td class="text badges">
            @if(Verdict.of(row.run()) == Verdict.UNKNOWN)
              <span class="hint">no verdict</span>
            @else
              @template.badges(findings = row.run().findings(), job = job)
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
  <p class="parts hint">
    @for(var part : CoreTimePart.values())
      @if(rows.stream().map(row -> CoreTime.of(row.run().metrics())).anyMatch(time -> time != null && CoreTimePart.in(time).contains(part)))
        <span title="${part.explanation}"><i class="${part.key()}"></i> ${part.title}</span>
      @endif
    @endfor
  </p>
  @if(comparison.scaling())
    <div id="scaling" class="charts" data-kept></div>
    <data id="points" value="${PageData.points(comparison)}"></data>
  @else
    @for(var row : rows.subList(1, rows.size()))
      !{var changes = RunChanges.between(rows.getFirst(), row);}
      @if(!changes.isEmpty())
        <h3 class="changes">${Formats.visible(row.run().name())}, against the baseline</h3>
        <dl class="glossary changes">
          @for(var line : changes.entrySet())
            <dt>${line.getKey()}</dt>
            <dd>${Formats.visible(line.getValue())}</dd>
          @endfor
        </dl>
      @endif
    @endfor
  @endif
</section>
@if(!comparison.regions().isEmpty())
  @template.regionsByRun(comparison = comparison)
@endif
