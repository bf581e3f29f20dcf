@param io.pinwatch.run.Job job
@if(job.state() == io.pinwatch.run.Job.State.LOST)
  <span class="badge warning" title="Its nodes stopped reporting before they saw it end">lost</span>
@elseif(job.silentNodes() == null)
  <span class="badge ${job.state().id()}">${job.state().id()}</span>
@else
  <span class="badge warning" title="The job has not ended, but no samples have come for over a minute">${job.silentNodes() == 1 ? "1 node" : job.silentNodes() + " nodes"} silent</span>
@endif
