@param String prose
<%-- Each thing to type stands between backticks, and so is an odd part. --%>
!{String[] parts = io.pinwatch.report.Formats.visible(prose).split("\u0060", -1);}
@for(int at = 0; at < parts.length; at++)@if(at % 2 == 0)${parts[at]}@else<span class="command"><code>${parts[at]}</code><button class="copy" aria-live="polite" data-kept>Copy</button></span>@endif@endfor
