package rpcbench.analysis.versus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rpcbench.analysis.versus.AnswerDiff.Answer;
import rpcbench.model.versus.AnswerComparison;

/** In the tables, ' stands for a double quote, and # for a number that differs in every answer. */
class AnswerDiffTest {
    private int counter = 100;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'code':0,'items':[1,2]} | {} | /code is missing, /items is missing",
                "{'code':0,'items':[1,2]} | {'code':0,'items':[]} | /items is emptied",
                "{'code':0,'data':{'id':#}} | {'code':404,'data':null} | /code has changed, /data is emptied",
                "{'items':[{'price':1.5},{'price':2}]} | {'items':[{'price':15},{'price':20}]} | /items/0/price has changed",
                "{'items':[1,2,3]} | {'items':[1,2]} | /items has changed",
                "{'id':#} | {'id':'#'} | /id has changed",
                "{'id':9007199254740993} | {'id':9007199254740992} | /id has changed",
                "{'id':#} | {'other':1} | /id is missing",
                "{'id':1} | <p>sorry</p> | the reply has another size or kind of content",
                "<html>a page with many words on it</html> | <html></html> | the reply has another size or kind of content",
                "<html>a page</html> | \"\" | the reply is emptied",
                "{'id':1,'at':#} | {'at':#,'id':1.0,'added':true} | \"\"",
                "{'tags':['a','b'],'gone':null} | {'tags':['b','a']} | \"\"",
                "{'items':[{'id':1,'at':#}]} | {'items':[{'id':1,'at':#,'more':[]}]} | \"\"",
                "<html>served at #</html> | <html>served on #</html> | \"\""
            })
    void missingEmptiedAndChangedFieldsDifferButNoiseAndNewFieldsDoNot(String old, String next, String expected) {
        assertThat(differences(answers(3, 7L, "200", old), answers(2, 7L, "200", next)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{'state':'new','total':5} | \"\"",
                "{'state':'','total':3} | /state is emptied",
                "{'state':'paid'} | /total is missing"
            })
    void aRequestThatCannotBeSentTwiceIsComparedByItsShape(String next, String expected) {
        assertThat(differences(answers(6, null, "200", "{'state':'paid','total':3}"), answers(4, null, "200", next)))
                .isEqualTo(expected);
    }

    @Test
    void anotherStatusDiffers() {
        assertThat(differences(answers(3, 7L, "200", "{}"), answers(2, 7L, "404", "{}")))
                .isEqualTo("the status has changed");
    }

    @Test
    void aFieldThatVariesForOneRequestIsNoiseForAll() {
        List<Answer> old = Stream.concat(
                        answers(3, 1L, "200", "{'coin':0}").stream(), answers(3, 2L, "200", "{'coin':#}").stream())
                .toList();

        assertThat(differences(old, answers(2, 1L, "200", "{'coin':1}"))).isEmpty();
    }

    @Test
    void ignoredFieldsAndAllBelowThemMayDiffer() {
        List<Answer> old = answers(3, 7L, "200", "{'build':{'id':1},'items':[{'rank':1,'price':2}]}");
        List<Answer> next = answers(2, 7L, "200", "{'build':{'id':2},'items':[{'rank':5,'price':3}]}");

        assertThat(new AnswerDiff(old, next, List.of("/build", "/items/*/rank")).found())
                .containsExactly(new AnswerDiff.Found(
                        new AnswerComparison.Difference("", "/items/0/price", AnswerComparison.Change.CHANGED),
                        "2",
                        "3"));
    }

    private static String differences(List<Answer> old, List<Answer> next) {
        return new AnswerDiff(old, next, List.of())
                .found().stream().map(found -> found.difference().describe()).collect(Collectors.joining(", "));
    }

    private List<Answer> answers(int count, Long request, String status, String body) {
        return Stream.generate(() -> new Answer(
                        "", request, status, body.replace('\'', '"').replace("#", String.valueOf(counter++))))
                .limit(count)
                .toList();
    }
}
