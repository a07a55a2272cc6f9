@param rpcbench.report.Section section
@param rpcbench.report.Glossary glossary
<section>
<h2>${section.title()}</h2>@if(!section.lead().isEmpty())<p>${section.lead()}</p>@endif
<div class="${section.charts().size() > 2 ? "small-charts" : null}">
@for(var chart : section.charts())
<figure data-chart="${chart.json()}"><h3>${chart.title()}</h3><p class="note">${chart.note()}</p></figure>
@endfor
</div>
@template.table(table = section.table(), glossary = glossary)
</section>
