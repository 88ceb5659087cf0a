package assetd;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;

/** How a probe talks: each line of input is a request, with tabs between its words, and gets a line of JSON. */
final class Lines {
    private Lines() {
    }

    static void serve(Function<String[], Object> answer) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            answers.println(Json.of(answer.apply(line.split("\t", -1))));
        }
    }
}
