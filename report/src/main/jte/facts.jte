@param java.util.Map<String, String> facts
@param String lead = null
@if(!facts.isEmpty())
  <p class="facts">
    ${lead}
    @for(var fact : facts.entrySet())
      <span>${fact.getKey()} <b>${fact.getValue()}</b></span>
    @endfor
  </p>
@endif
