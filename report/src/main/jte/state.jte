@param io.pinwatch.run.Job.State state
<span class="badge ${state.id()}">${state.id()}</span>
