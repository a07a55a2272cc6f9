@import rpcbench.report.Glossary
@param rpcbench.report.Document document
@param String charts
@param String style
@param String script
!{var glossary = document.glossary();}
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${document.title()} - rpcbench</title>
<style>$unsafe{style}</style>
</head>
<body data-charts="${charts}">
<main>
<h1>${document.title()}</h1>
<p class="note">@template.prose(spans = glossary.spans(document.brief()))</p>
<nav aria-label="Sections"></nav>

<section id="answer">
@if(document.headlines().size() > 2)
<ul class="overview">@for(var headline : document.headlines())<li><span>${headline.question()}</span> <b>${headline.statement()}</b></li>@endfor</ul>
@endif
@for(var headline : document.headlines())
<article>
<div>
<h2>${headline.question()}</h2>
<p class="statement">@template.prose(spans = glossary.spans(headline.statement()))</p>
@for(var detail : headline.details())<p>@template.prose(spans = glossary.spans(detail))</p>@endfor
</div>
@if(!headline.snippets().isEmpty())
<aside>
@for(var snippet : headline.snippets().entrySet())
<div class="snippet"><p class="note">Settings for ${snippet.getKey()}</p><pre>${snippet.getValue()}</pre></div>
@endfor
</aside>
@endif
@for(var table : headline.tables())<div class="full">@template.table(table = table, glossary = glossary)</div>@endfor
</article>
@endfor
@for(var caution : document.cautions())<p class="caution">@template.prose(spans = glossary.spans(caution))</p>@endfor
</section>

@for(var section : document.leading())@template.section(section = section, glossary = glossary)@endfor

<section id="charts" hidden>
<h2>Charts</h2>
<div class="controls">
<label>Show <select id="question" autocomplete="off"></select></label>
<label><input type="checkbox" id="all" autocomplete="off"> <span></span></label>
</div>
@if(document.ranked())<figure id="throughput"><h3></h3><p class="note"></p></figure>@endif
<figure id="tail"><h3>Latency by percentile</h3><p class="note">@template.prose(spans = glossary.spans("Successful requests only. A closed loop understates stalls."))</p></figure>
<figure id="split"><h3>Where the time goes</h3><p class="note">The mean request, in milliseconds.</p></figure>
<figure id="timeline"><h3>Timeline</h3><div class="controls"><label>Cell <select id="cell" autocomplete="off"></select></label></div></figure>
</section>

<section id="cells">
<h2>${document.cells().title()}</h2>
@template.table(table = document.cells(), glossary = glossary)
<ul class="note">@for(var note : document.notes())<li>@template.prose(spans = glossary.spans(note))</li>@endfor</ul>
</section>

<section id="side-by-side" hidden>
<h2>Side by side</h2>
<div class="controls">
<label>A <select id="left" autocomplete="off"></select></label>
<label>B <select id="right" autocomplete="off"></select></label>
</div>
<table><thead><tr><th></th><th class="number">A</th><th class="number">B</th><th class="number">A &divide; B</th></tr></thead><tbody></tbody></table>
<p class="note">The settings in which the two cells differ, then their figures. A ratio here is plain division, and a small gap may be noise.</p>
</section>

@for(var section : document.following())@template.section(section = section, glossary = glossary)@endfor

<section id="findings" hidden="${document.findings().isEmpty() && document.failures().isEmpty() && document.flameGraphs().isEmpty()}">
<h2>Findings</h2>
@for(var failure : document.failures())<p>A trial of <b>${failure.cell()}</b> failed:</p><pre>${failure.text()}</pre>@endfor
@for(var graph : document.flameGraphs())<p>Flame graph of ${graph.cell()}: <a href="${graph.text()}">${graph.text()}</a></p>@endfor
@for(var group : document.findings())
<div class="finding" id="finding-${group.id().toString()}">
<h3><span class="${group.kind()}">${group.id().toString()}</span> <span class="note">a <a class="term" href="#${Glossary.anchor(group.kind())}">${group.kind()}</a>, ${group.where()}</span></h3>
<p>${group.meaning()}</p>
@for(var each : group.cases())
<p>${each.example()}<br><b>Advice:</b> ${each.advice()}.</p>
@if(!each.others().isEmpty())
<details><summary class="note">The evidence of the other cells</summary>
<ul class="note">@for(var other : each.others())<li>${other.cell()}: ${other.evidence()}.</li>@endfor</ul>
</details>
@endif
@endfor
</div>
@endfor
</section>

<section id="details">
<h2>Details</h2>
@for(var table : document.details())
<details class="reference"><summary>${table.title()}</summary>
@template.table(table = table, glossary = glossary)
</details>
@endfor
</section>

<section id="terms">
<h2>Terms</h2>
<dl>
@for(var term : glossary.meanings().entrySet())
<div id="${Glossary.anchor(term.getKey())}"><dt>${term.getKey()}</dt><dd>${term.getValue()}</dd></div>
@endfor
</dl>
</section>
</main>
<script>$unsafe{script}</script>
</body>
</html>
