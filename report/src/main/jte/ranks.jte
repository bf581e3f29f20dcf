@import io.pinwatch.report.CoreTimePart
@import io.pinwatch.report.Formats
@param io.pinwatch.report.CoreTimeSummary summary
@param String id
<section id="${id}" aria-label="Core time by rank">
  <h2>${summary.ranksTitle()}</h2>
  <p class="hint">Where its core time went, counting a core for each of its workers.</p>
  <div class="ranks">
    @for(var rank : summary.ranks())
      <div>
        <span>Rank ${rank.number()}</span>
        @template.coreTimeBar(time = rank.time())
        !{var first = rank.time().unsplit() > rank.time().useful() + rank.time().mpi() + rank.time().spinning() ? CoreTimePart.UNSPLIT : CoreTimePart.USEFUL;}
        <small>${Formats.percent(first.share(rank.time()))} ${first == CoreTimePart.USEFUL ? "useful" : "busy"}</small>
      </div>
    @endfor
  </div>
</section>
