@param io.pinwatch.report.html.NoticePage page
@template.layout(title = page.title(), served = true, live = false, content = @`
  <div class="heading"><h1>${page.title()}</h1></div>
  <p>${page.text()} <a href="/">See all jobs.</a></p>
`)
