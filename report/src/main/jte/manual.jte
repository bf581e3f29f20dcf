@param io.pinwatch.report.html.ManualPage page
@template.layout(title = page.title(), served = true, live = false, content = @`
  <article class="manual">$unsafe{page.html()}</article>
`)
