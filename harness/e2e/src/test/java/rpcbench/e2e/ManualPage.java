package rpcbench.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The text of a page of the manual, or of a part of one. */
record ManualPage(String text) {
    static ManualPage read(String path) throws IOException {
        return new ManualPage(Files.readString(Product.CHECKOUT.resolve(path)));
    }

    ManualPage section(String heading) {
        return new ManualPage(
                text.split("\n## " + Pattern.quote(heading) + "\n", 2)[1].split("\n## ", 2)[0]);
    }

    /** The commands of its shell blocks, each on one line and without its comment. */
    List<String> commands() {
        return Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(text)
                .results()
                .flatMap(block -> block.group(1).replace("\\\n", " ").lines())
                .map(line -> line.replaceFirst(" +# .*", ""))
                .toList();
    }
}
