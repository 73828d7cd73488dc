package org.termwise.omegat;

import io.grpc.Status;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.omegat.core.data.IProject;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.data.TMXEntry;
import org.termwise.v1.ConfirmRequest;
import org.termwise.v1.Finding;
import org.termwise.v1.Item;
import org.termwise.v1.Options;
import org.termwise.v1.PrefetchRequest;
import org.termwise.v1.TranslateRequest;
import org.termwise.v1.Translation;

/** The work for one open project. The editor's thread only ever queues some. */
final class Session {
    private static final int AHEAD = 4;
    private static final int FARTHEST = 200;

    private final IProject project;
    private final Settings settings;
    private final Notices notices;
    private final ProjectProfile profile;
    private final ExecutorService background = Executors.newSingleThreadExecutor(work -> {
        Thread thread = new Thread(work, "Termwise");
        thread.setDaemon(true);
        return thread;
    });
    /** Of the background thread: translations that the server has yet to get. */
    private final Map<String, String> unsent = new LinkedHashMap<>();

    private volatile SourceTextEntry active;
    private String translationOnEntering;
    private Server server;
    private String askedText;
    private Options askedOptions;
    private Future<Translation> answer;

    Session(IProject project, Settings settings, Notices notices) {
        this.project = project;
        this.settings = settings;
        this.notices = notices;
        profile = new ProjectProfile(project.getProjectProperties(), settings, notices);
    }

    boolean isFor(IProject other) {
        return project == other;
    }

    /**
     * The suggestion comes first. What is sent back changes the memory and with it the prompts,
     * so the next segments are prefetched last.
     */
    void enter(SourceTextEntry entry) {
        noteTranslation();
        active = entry;
        translationOnEntering = translationOf(entry);
        notices.showSegment("");
        inBackground(() -> {
            if (entry == active && suggestion(entry.getSrcText()) != null) {
                send();
                prefetch(entry);
            }
        });
    }

    void sendBack() {
        noteTranslation();
        inBackground(this::send);
    }

    void close() {
        sendBack();
        active = null;
        inBackground(() -> server().close());
        background.shutdown();
    }

    private String translationOf(SourceTextEntry entry) {
        TMXEntry stored = project.getTranslationInfo(entry);
        return stored.isTranslated() ? stored.translation : "";
    }

    private void noteTranslation() {
        SourceTextEntry left = active;
        String translation = left == null ? "" : translationOf(left);
        if (!translation.trim().isEmpty() && !translation.equals(translationOnEntering)) {
            translationOnEntering = translation;
            inBackground(() -> unsent.put(left.getSrcText(), translation));
        }
    }

    /** Blocks. Null if there is none; the line above the editor then says why. */
    String suggestion(String text) {
        try {
            Translation result = translation(text);
            tell(text, result.getFindingsList().stream().map(Finding::getMessage).collect(Collectors.joining("; ")));
            return result.getTarget().isEmpty() ? null : result.getTarget();
        } catch (InterruptedException | CancellationException movedOn) {
            return null;
        } catch (IOException | ExecutionException | RuntimeException failure) {
            tell(text, explained(failure));
            return null;
        }
    }

    private Translation translation(String text) throws IOException, InterruptedException, ExecutionException {
        for (int attempt = 0; ; attempt++) {
            Options options = profile.options(server());
            try {
                return ask(text, options).get();
            } catch (ExecutionException failure) {
                synchronized (this) {
                    askedText = null;
                }
                if (attempt > 0 || Status.fromThrowable(failure).getCode() != Status.Code.NOT_FOUND) {
                    throw failure;
                }
                profile.forget(); // deleted on the server
            }
        }
    }

    /** OmegaT's thread and ours share one call for the active segment. */
    private synchronized Future<Translation> ask(String text, Options options) throws IOException {
        if (!text.equals(askedText) || options != askedOptions) {
            SourceTextEntry current = active;
            boolean askedIsActive = current != null && current.getSrcText().equals(askedText);
            if (answer != null && !askedIsActive) {
                answer.cancel(true);
            }
            askedText = text;
            askedOptions = options;
            answer = server().later()
                    .translate(TranslateRequest.newBuilder().setOptions(options).setItem(item(text)).build());
        }
        return answer;
    }

    private synchronized Server server() throws IOException {
        if (server == null) {
            server = new Server(settings);
        }
        return server;
    }

    private void send() throws IOException, InterruptedException {
        for (String source : unsent.keySet().toArray(new String[0])) {
            ConfirmRequest.Builder request = ConfirmRequest.newBuilder().setOptions(profile.options(server()));
            try {
                server().now().confirm(request.setSource(source).setTarget(unsent.get(source)).build());
            } catch (RuntimeException failure) {
                // One of only tags is refused for good; after any other failure it is sent again.
                if (Status.fromThrowable(failure).getCode() != Status.Code.INVALID_ARGUMENT) {
                    throw failure;
                }
            }
            unsent.remove(source);
        }
    }

    private void prefetch(SourceTextEntry entry) throws IOException, InterruptedException {
        List<SourceTextEntry> all = project.getAllEntries();
        PrefetchRequest.Builder request = PrefetchRequest.newBuilder().setOptions(profile.options(server()));
        int first = entry.entryNum(); // it counts from 1, so this is the next one's index
        for (int i = first; i < Math.min(all.size(), first + FARTHEST) && request.getItemsCount() < AHEAD; i++) {
            if (i == first || !project.getTranslationInfo(all.get(i)).isTranslated()) {
                request.addItems(item(all.get(i).getSrcText()));
            }
        }
        server().now().prefetch(request.build());
    }

    private static Item item(String text) {
        return Item.newBuilder().setText(text).build();
    }

    private void tell(String text, String notice) {
        SourceTextEntry current = active;
        if (current == null || current.getSrcText().equals(text)) {
            notices.showSegment(notice);
        }
    }

    private String explained(Exception failure) {
        Status status = Status.fromThrowable(failure);
        if (status.getCode() == Status.Code.UNAVAILABLE && status.getCause() != null) {
            return status.getCause() instanceof javax.net.ssl.SSLException
                    ? "no TLS connection to " + settings.address + "; check the certificate in the settings."
                    : "no answer from " + settings.address + ". Is \"termwise serve\" running?";
        }
        return status.getDescription() == null ? failure.toString() : status.getDescription();
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private void inBackground(Work work) {
        background.execute(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException | RuntimeException failure) {
                if (active != null) {
                    notices.showSegment(explained(failure));
                }
            }
        });
    }
}
