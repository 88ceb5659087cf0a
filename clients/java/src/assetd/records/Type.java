package assetd.records;

import assetd.Decoding;
import assetd.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A Java type that JSON is decoded to. */
interface Type {
    /** As a type's argument. */
    String spelling();

    /** As a record's component. */
    default String unboxed() {
        return spelling();
    }

    /** Source text for a function from Json to this type. */
    default String decoder() {
        return spelling() + "::decode";
    }

    /** Whether that function would take the value. A default that it would refuse must not be used. */
    boolean accepts(Json value);

    enum Plain implements Type {
        ANY("Json", "Json", "any", Decoding::any),
        BOOLEAN("Boolean", "boolean", "bool", Decoding::bool),
        INTEGER("Long", "long", "integer", Decoding::integer),
        NUMBER("Double", "double", "number", Decoding::number),
        STRING("String", "String", "string", Decoding::string);

        private final String boxed;
        private final String unboxed;
        private final String method;
        private final Function<Json, ?> reader;

        Plain(String boxed, String unboxed, String method, Function<Json, ?> reader) {
            this.boxed = boxed;
            this.unboxed = unboxed;
            this.method = method;
            this.reader = reader;
        }

        @Override
        public String spelling() {
            return boxed;
        }

        @Override
        public String unboxed() {
            return unboxed;
        }

        @Override
        public String decoder() {
            return "Decoding::" + method;
        }

        @Override
        public boolean accepts(Json value) {
            try {
                return reader.apply(value) != null;
            } catch (Decoding.Mismatch refused) {
                return false;
            }
        }
    }

    record Nullable(Type inner) implements Type {
        @Override
        public String spelling() {
            return "Optional<" + inner.spelling() + ">";
        }

        @Override
        public String decoder() {
            return "Decoding.nullable(" + inner.decoder() + ")";
        }

        @Override
        public boolean accepts(Json value) {
            return value.isNull() || inner.accepts(value);
        }
    }

    /** A list, or a map by name. */
    record Many(boolean isMap, Type inner) implements Type {
        @Override
        public String spelling() {
            return (isMap ? "Map<String, " : "List<") + inner.spelling() + ">";
        }

        @Override
        public String decoder() {
            return (isMap ? "Decoding.map(" : "Decoding.list(") + inner.decoder() + ")";
        }

        @Override
        public boolean accepts(Json value) {
            return isMap ? value.isObject() && value.members().values().stream().allMatch(inner::accepts)
                    : value.isArray() && value.elements().stream().allMatch(inner::accepts);
        }
    }

    /** A loose one also reads its strings in another case, as Hytale does for its older enums. */
    record Enumeration(String spelling, Set<String> texts, boolean isLoose) implements Type {
        @Override
        public boolean accepts(Json value) {
            return value.isString() && texts.contains(value.asString(""));
        }
    }

    /** For a value that may be of several kinds. Numbers stand under FRACTION. */
    record Choice(String spelling, Map<Kind, Type> options) implements Type {
        @Override
        public boolean accepts(Json value) {
            Type option = options.get(value.isNumber() ? Kind.FRACTION : Kind.of(value));
            return option != null && option.accepts(value);
        }
    }

    /** For a store whose values have no type that could carry its name. */
    record Wrapper(String spelling, Type inner) implements Type {
        @Override
        public boolean accepts(Json value) {
            return inner.accepts(value);
        }
    }

    /** Objects that a member tells apart. The fallback is the tag for an object that has none. */
    record Union(String spelling, String description, String member, Map<String, Structure> branches, String fallback)
            implements Type {
        @Override
        public boolean accepts(Json value) {
            Structure branch = branches.get(value.get(member).asString(fallback));
            return value.isObject() && (branch == null || branch.accepts(value));
        }
    }

    /** A record. It is filled in later, since its members may lead back to it. */
    final class Structure implements Type {
        private final String spelling;
        private final String description;
        private final Map<String, Member> members = new LinkedHashMap<>();
        private final List<String> unions = new ArrayList<>();
        private Type others;

        Structure(String spelling, String description) {
            this.spelling = spelling;
            this.description = description;
        }

        @Override
        public String spelling() {
            return spelling;
        }

        String description() {
            return description;
        }

        Map<String, Member> members() {
            return members;
        }

        /** The interfaces that it implements. */
        List<String> unions() {
            return unions;
        }

        /** Of the members that are not named, or null if those are left out. */
        Type others() {
            return others;
        }

        void setOthers(Type type) {
            others = type;
        }

        @Override
        public boolean accepts(Json value) {
            return value.isObject() && members.values().stream().allMatch(member -> member.acceptsIn(value))
                    && (others == null || value.members().keySet().stream()
                            .allMatch(name -> members.containsKey(name) || others.accepts(value.get(name))));
        }
    }
}
