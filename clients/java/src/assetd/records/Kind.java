package assetd.records;

import assetd.Json;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The kinds of JSON value. A schema's "number" is both INTEGER and FRACTION. */
enum Kind {
    NULL, BOOLEAN, INTEGER, FRACTION, STRING, ARRAY, OBJECT;

    static Kind of(Json value) {
        if (value.isNumber()) {
            return value.asDouble(0) == Math.rint(value.asDouble(0)) ? INTEGER : FRACTION;
        }
        return value.isBoolean() ? BOOLEAN : value.isString() ? STRING : value.isArray() ? ARRAY
                : value.isObject() ? OBJECT : NULL;
    }

    /** What the node's `type` allows. */
    static Set<Kind> typesOf(Node node) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        Json type = node.get("type");
        for (Json name : type.isArray() ? type.elements() : List.of(type)) {
            kinds.addAll(switch (name.asString("")) {
                case "null" -> Set.of(NULL);
                case "boolean" -> Set.of(BOOLEAN);
                case "integer" -> Set.of(INTEGER);
                case "number" -> Set.of(INTEGER, FRACTION);
                case "string" -> Set.of(STRING);
                case "array" -> Set.of(ARRAY);
                case "object" -> Set.of(OBJECT);
                default -> throw node.fault("there is no type " + name);
            });
        }
        return kinds;
    }
}
