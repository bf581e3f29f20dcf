@import io.pinwatch.report.CoreTimeSummary
@import io.pinwatch.report.MetricColumn
@import io.pinwatch.report.Verdict
@import io.pinwatch.report.html.PageLabels
@import io.pinwatch.run.Run
@import java.util.List
@param Run run
@param String id
@param boolean served
@param String earlier
<article class="run" id="${id}" aria-label="${run.name()}">
  @template.facts(facts = PageLabels.facts(run))
  !{var coreTime = CoreTimeSummary.of(run, 32);}
  @if(coreTime != null)
    @template.coreTime(summary = coreTime, id = id + "-core-time")
  @endif
  !{var reasons = Verdict.reasons(run);}
  <div id="${id}-findings">
    @if(Verdict.of(run) == Verdict.HEALTHY)
      <section class="finding clear">
        <p>
          <span class="badge">No findings</span>
          Nothing in this data shows that the job wastes the machine.
          ${run.notes().isEmpty() ? "" : "See the notes below."}
        </p>
      </section>
    @elseif(Verdict.of(run) == Verdict.UNKNOWN && reasons.isEmpty())
      @template.noVerdict(reason = "too little of the work was seen.")
    @endif
    @for(var finding : PageLabels.inOrder(run.findings(), run.job()))
      @template.finding(finding = finding, over = PageLabels.isOver(finding, run.job()), served = served)
    @endfor
    @for(String reason : reasons)
      @template.noVerdict(reason = reason.substring(Run.NO_VERDICT.length()))
    @endfor
    @for(String note : run.notes())
      @if(!note.startsWith(Run.NO_VERDICT))
        <p class="note"><b>Note:</b> @template.commands(prose = note)</p>
      @endif
    @endfor
  </div>
  @if(earlier != null)
    <div id="earlier" data-source="${earlier}" data-kept>
      <noscript><p class="note"><a href="${earlier}">Earlier runs of this job</a></p></noscript>
    </div>
  @endif
  @if(coreTime != null && !coreTime.ranks().isEmpty())
    @template.ranks(summary = coreTime, id = id + "-ranks")
  @endif
  <div id="${id}-machine" class="machine-host" data-kept>
    <noscript><p class="note">The drawings and the tables need JavaScript.</p></noscript>
  </div>
  !{var measures = MetricColumn.known(MetricColumn.usefulFirst(MetricColumn.METRICS), List.of(run.metrics()));}
  @if(!measures.isEmpty())
    <section id="${id}-measures" aria-label="Measures">
      <h2>Measures</h2>
      <dl class="measures">
        @for(var measure : measures)
          !{String now = PageLabels.now(measure, run.rolling());}
          <div>
            <dt>${measure.title()}</dt>
            <dd><b>${measure.text(run.metrics())}</b> @if(!now.isEmpty())<span class="hint">now ${now}</span>@endif</dd>
            <dd class="hint">${measure.explanation()}</dd>
          </div>
        @endfor
      </dl>
      @template.facts(facts = PageLabels.migrations(run), lead = "Migrations, by the widest boundary crossed:")
    </section>
  @endif
  <div id="${id}-views" class="views-host" data-kept></div>
  !{var configuration = PageLabels.configuration(run);}
  @if(!configuration.isEmpty())
    <section id="${id}-configuration" aria-label="Configuration">
      <h2>Configuration</h2>
      <dl class="glossary">
        @for(var line : configuration.entrySet())
          <dt>${line.getKey()}</dt>
          <dd><code>${line.getValue()}</code></dd>
        @endfor
      </dl>
    </section>
  @endif
</article>
