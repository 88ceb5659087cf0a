package assetd.records;

import assetd.Json;

/** A member of a record. */
final class Member {
    private enum Verdict { OPEN, ASKED, FITS, UNFIT }

    private final String name;
    private final String description;
    private final Type declared;
    private final boolean isRequired;
    private final Json fallback;
    private Verdict verdict = Verdict.OPEN;

    /** The fallback is the schema's default, or null. */
    Member(String name, String description, Type declared, boolean isRequired, Json fallback) {
        this.name = name;
        this.description = description;
        this.declared = declared;
        this.isRequired = isRequired;
        this.fallback = fallback == null || fallback.isNull() ? null : fallback;
    }

    String name() {
        return name;
    }

    String description() {
        return description;
    }

    boolean isRequired() {
        return isRequired;
    }

    /** This and the methods below must wait until all records have their members. */
    Type type() {
        return isRequired || fallback() != null ? declared : Types.nullable(declared);
    }

    /** The default, unless it would be refused, or would contain itself. */
    Json fallback() {
        if (fallback != null && verdict == Verdict.OPEN) {
            verdict = Verdict.ASKED;
            verdict = declared.accepts(fallback) ? Verdict.FITS : Verdict.UNFIT;
        }
        return verdict == Verdict.FITS ? fallback : null;
    }

    boolean hasUnfitDefault() {
        return fallback != null && fallback() == null;
    }

    boolean acceptsIn(Json object) {
        if (object.has(name)) {
            return (verdict == Verdict.ASKED ? declared : type()).accepts(object.get(name));
        }
        return fallback() != null || verdict != Verdict.ASKED && !isRequired;
    }
}
