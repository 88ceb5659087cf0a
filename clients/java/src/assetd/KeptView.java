package assetd;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** The file in which all clients keep a view. The cursor may be null, and the texts have not been parsed. */
record KeptView(String cursor, Map<String, String> texts) {
    private static final long FORMAT = 1;

    /** Throws IllegalArgumentException, with the reason, unless the file is a view of that store. */
    static KeptView read(Path path, String store) throws IOException {
        Map<String, String> members;
        try (OpenFile file = new OpenFile(path)) {
            members = JsonParser.split(StandardCharsets.UTF_8.newDecoder().decode(file.read()).toString());
        }
        Json format = member(members, "assetd_view");
        if (!format.equals(Json.of(FORMAT))) {
            throw new IllegalArgumentException(format.asLong(0) > FORMAT ? "it is of the later format " + format
                    : "it is not a kept view");
        }
        Json owner = member(members, "store");
        if (!owner.isString() || !Names.fold(owner.asString("")).equals(Names.fold(store))) {
            throw new IllegalArgumentException("it is a view of " + owner + ", not of " + store);
        }
        if (!members.containsKey("values")) {
            throw new IllegalArgumentException("it has no values");
        }
        Json cursor = member(members, "cursor");
        if (!cursor.isString() && !cursor.isNull()) {
            throw new IllegalArgumentException("its cursor is not a string");
        }
        Map<String, String> texts = JsonParser.split(members.get("values"));
        texts.forEach((key, text) -> {
            if (!text.startsWith("{")) {
                throw new IllegalArgumentException("the value of " + Json.of(key) + " is not an object");
            }
        });
        return new KeptView(cursor.asString(null), texts);
    }

    /** A reader finds either the old file or the new one, also after a power cut. */
    static void write(Path path, String store, ViewContent<?> content) throws IOException {
        Path draft = Path.of(path + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        try {
            try (FileChannel file = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                Writer out = new BufferedWriter(Channels.newWriter(file, StandardCharsets.UTF_8));
                out.write("{\"assetd_view\":" + FORMAT + ",\"store\":" + Json.of(store) + ",\"cursor\":"
                        + Json.of(content.cursor().orElse(null)) + ",\"values\":{");
                writeValues(out, content.table());
                out.append("}}\n").flush();
                file.force(false);
            }
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** With the values that the decoder refused, which the plugin's next version may take. */
    private static <T> void writeValues(Writer out, ViewTable<T> table) throws IOException {
        for (Iterator<ViewTable.Entry<T>> entries = table.entries().iterator(); entries.hasNext();) {
            ViewTable.Entry<T> entry = entries.next();
            out.append(Json.of(entry.key()).toString()).append(':').append(entry.text());
            out.append(entries.hasNext() ? "," : "");
        }
    }

    private static Json member(Map<String, String> members, String name) {
        return Json.parse(members.getOrDefault(name, "null"));
    }
}
