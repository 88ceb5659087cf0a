package assetd.records;

import assetd.Assetd;
import assetd.Json;
import assetd.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import javax.lang.model.SourceVersion;

/** The generator's command line. */
public final class Generate {
    private static final String USAGE = """
            usage: java -cp assetd.jar assetd.records.Generate --class NAME --out FOLDER [--from ADDRESS] STORE...
              --class NAME    the class that holds the records, such as com.example.Content
              --out FOLDER    the top of the tree of generated sources
              --from ADDRESS  the daemon to ask, with the token in ASSETD_TOKEN if it needs one
              STORE           Block=schemas/block.json to read a file, or Block to ask the daemon""";
    private static final List<String> OPTIONS = List.of("--class", "--out", "--from");

    private final Map<String, String> options = new LinkedHashMap<>();
    /** The file of each, or null. */
    private final Map<String, String> stores = new LinkedHashMap<>();

    private Generate(String[] arguments) {
        for (int at = 0; at < arguments.length; at++) {
            String[] parts = arguments[at].split("=", 2);
            if (OPTIONS.contains(parts[0])) {
                require(parts.length == 2 || at + 1 < arguments.length, parts[0] + " needs a value");
                options.put(parts[0], parts.length == 2 ? parts[1] : arguments[++at]);
            } else {
                require(!parts[0].startsWith("-"), "there is no option " + parts[0]);
                require(!stores.containsKey(parts[0]), parts[0] + " is given twice");
                stores.put(parts[0], parts.length == 2 ? parts[1] : null);
            }
        }
        require(options.containsKey("--class") && options.containsKey("--out") && !stores.isEmpty(),
                "give --class, --out and a store");
        require(options.containsKey("--from") || !stores.containsValue(null), "a store without a file needs --from");
    }

    public static void main(String[] arguments) {
        try {
            run(arguments);
        } catch (IllegalArgumentException | IOException e) {
            System.err.println("error: " + (e instanceof IOException ? e : e.getMessage()));
            System.exit(1);
        }
    }

    /** For a build that runs it in its own JVM. Throws IllegalArgumentException for a wrong argument or schema. */
    public static void run(String... arguments) throws IOException {
        try {
            new Generate(arguments).generate();
        } catch (StackOverflowError e) {
            throw new IllegalArgumentException("limit: the schemas, or their defaults, nest too deep for the stack", e);
        }
    }

    private void generate() throws IOException {
        String className = options.get("--class");
        int dot = className.lastIndexOf('.');
        String outerName = className.substring(dot + 1);
        require(SourceVersion.isName(className) && Character.isUpperCase(outerName.charAt(0))
                && !Namer.USED_TYPES.contains(outerName), "the class cannot be called " + className);
        Schemas schemas = new Schemas();
        Map<String, Node> tops = new LinkedHashMap<>();
        stores.forEach((store, file) ->
                tops.put(store, file == null ? schemas.add(ask(store)) : schemas.read(Path.of(file))));
        Namer namer = Namer.ofTypes(outerName);
        List<Type> types = new Types(new Shapes(schemas), namer).declare(tops);
        String source = new SourceWriter(namer, warning -> System.err.println("warning: " + warning))
                .write(className.substring(0, Math.max(0, dot)), outerName, types);
        write(Path.of(options.get("--out"), className.replace('.', '/') + ".java"),
                source.getBytes(StandardCharsets.US_ASCII));
    }

    private Json ask(String store) {
        Options daemon = new Options(options.get("--from")).token(System.getenv("ASSETD_TOKEN")).onError(error -> { });
        try (Assetd assets = Assetd.connect(daemon)) {
            Json files = assets.call("STORE.SCHEMA", store).join().json();
            if (files.members().isEmpty()) {
                throw new IllegalArgumentException("the store " + store + " has no schema of its own");
            }
            return files;
        } catch (CompletionException e) {
            throw new IllegalArgumentException("cannot get the schema of " + store + ": " + e.getCause().getMessage(),
                    e);
        }
    }

    /** An unchanged file keeps its time, so that the build need not compile it again. */
    private static void write(Path file, byte[] source) throws IOException {
        if (!Files.isRegularFile(file) || !Arrays.equals(Files.readAllBytes(file), source)) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.write(file, source);
        }
    }

    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw new IllegalArgumentException(fault + "\n" + USAGE);
        }
    }
}
