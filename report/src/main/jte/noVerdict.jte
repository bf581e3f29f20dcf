@param String reason
<section class="finding ended">
  <p><span class="badge">No verdict</span> @template.commands(prose = reason)</p>
</section>
