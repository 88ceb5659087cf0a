package assetd;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What this client has registered, and the daemon forgets when it ends. A replay repeats the stores, packs and
 * generators in their order, and then fills the packs in memory. What is refused stays due, since it may depend
 * on something that another plugin has yet to register.
 */
final class Journal {
    /** Restores one registration. The content is null unless it is a pack in memory. */
    record Step(String name, Function<Session, CompletableFuture<?>> action, boolean endsWithSession,
            PackContent content) {
    }

    private final Consumer<AssetdException> report;
    private final Map<String, Step> steps = new LinkedHashMap<>();
    private final Set<Step> due = new LinkedHashSet<>();
    private final Set<String> reported = new LinkedHashSet<>();

    Journal(Consumer<AssetdException> report) {
        this.report = report;
    }

    static String packName(String pack) {
        return "the pack " + pack;
    }

    static String storeName(String store) {
        return "the store " + Names.fold(store);
    }

    /** A step of the same name gives up its place in the order to this one. */
    void put(Step step) {
        due.remove(steps.put(step.name(), step));
    }

    /** Null if there is none. */
    Step find(String name) {
        return steps.get(name);
    }

    void forget(String name) {
        due.remove(steps.remove(name));
    }

    void beginSession(boolean isSameRun) {
        reported.clear();
        for (Step step : steps.values()) {
            if (!isSameRun || step.endsWithSession()) {
                due.add(step);
            }
            if (!isSameRun && step.content() != null) {
                step.content().markAllDue();
            }
        }
    }

    int dueCount() {
        return due.size() + contents().stream().mapToInt(PackContent::dueCount).sum();
    }

    /** Goes round until nothing more is accepted, since one pack's assets may need another's. */
    CompletableFuture<Void> replay(Session session) {
        int before = dueCount();
        Map<String, AssetdException> refusals = new LinkedHashMap<>();
        CompletableFuture<Void> pass = Futures.done();
        for (Step step : steps.values()) {
            pass = pass.thenCompose(ignored -> restore(step, session, refusals));
        }
        for (PackContent content : contents()) {
            pass = pass.thenCompose(ignored -> content.restore(session.commands(), refusals::putIfAbsent));
        }
        return pass.thenCompose(ignored -> {
            if (!refusals.isEmpty() && dueCount() < before) {
                return replay(session);
            }
            refusals.forEach(this::reportOnce);
            return Futures.done();
        });
    }

    private CompletableFuture<Void> restore(Step step, Session session, Map<String, AssetdException> refusals) {
        if (!due.contains(step)) {
            return Futures.done();
        }
        return Futures.ifRefused(step.action().apply(session).thenRun(() -> due.remove(step)), refusal -> {
            refusals.put(step.name(), refusal);
            return null;
        });
    }

    private void reportOnce(String name, AssetdException refusal) {
        if (reported.add(name)) {
            report.accept(refusal.during("restoring " + name));
        }
    }

    private List<PackContent> contents() {
        return steps.values().stream().map(Step::content).filter(content -> content != null).toList();
    }
}
