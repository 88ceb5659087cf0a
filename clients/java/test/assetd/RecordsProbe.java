package assetd;

import assetd.records.Generate;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import javax.tools.ToolProvider;

/** Lets pytest run the generator, javac and the generated decoders, all in one JVM that starts only once. */
public final class RecordsProbe {
    /** By the folder of their classes. */
    private final Map<String, ClassLoader> compiled = new HashMap<>();

    private RecordsProbe() {
    }

    public static void main(String[] arguments) throws IOException {
        Lines.serve(new RecordsProbe()::answer);
    }

    private Object answer(String[] words) {
        try {
            return switch (words[0]) {
                case "generate" -> generate(Arrays.copyOfRange(words, 1, words.length));
                case "compile" -> compile(words[1], words[2]);
                case "decode" -> compiled.get(words[1]).loadClass(words[2]).getMethod("decode", Json.class)
                        .invoke(null, Json.parse(words[3])).toString();
                default -> throw new IllegalStateException("there is no request " + words[0]);
            };
        } catch (InvocationTargetException e) {
            return Map.of("error", e.getCause() instanceof Decoding.Mismatch known ? known.getMessage()
                    : "unexpected " + e.getCause());
        } catch (IllegalArgumentException e) {
            return Map.of("error", e.getMessage());
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object generate(String[] arguments) throws IOException {
        Generate.run(arguments);
        return null;
    }

    /** Gives all that javac says. */
    private String compile(String source, String classes) throws IOException {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        ToolProvider.getSystemJavaCompiler().run(null, said, said, "--release", "17", "-Xlint:all", "-encoding",
                "US-ASCII", "-cp", System.getProperty("java.class.path") + ":" + classes, "-d", classes, source);
        compiled.put(classes, new URLClassLoader(new URL[] {Path.of(classes).toUri().toURL()}));
        return said.toString(StandardCharsets.UTF_8);
    }
}
