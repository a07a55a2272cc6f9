@param rpcbench.report.Table table
@param rpcbench.report.Glossary glossary
@if(!table.rows().isEmpty())
<div class="table">
<table aria-label="${table.title()}">
<thead><tr>@for(int column = 0; column < table.heading().size(); column++)<th class="${table.numeric().contains(column) ? "number" : null}">${table.heading().get(column)}</th>@endfor</tr></thead>
<tbody>
@for(int index = 0; index < table.rows().size(); index++)
!{var row = table.rows().get(index);}
<tr>@for(int column = 0; column < row.size(); column++)<td class="${table.style(index, column).isEmpty() ? null : table.style(index, column)}">@template.prose(spans = glossary.spansInTable(table.heading().get(column), row.get(column)))</td>@endfor</tr>
@endfor
</tbody>
</table>
</div>
<p class="note">@template.prose(spans = glossary.spans(table.note()))</p>
@endif
