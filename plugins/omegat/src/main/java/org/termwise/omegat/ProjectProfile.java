package org.termwise.omegat;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.omegat.core.data.ProjectProperties;
import org.termwise.v1.ChangeProfileRequest;
import org.termwise.v1.File;
import org.termwise.v1.Options;
import org.termwise.v1.Profile;
import org.termwise.v1.TranslateRequest;

/** Keeps the server's copy of a project's glossaries and memories up to date. */
final class ProjectProfile {
    private enum Role { TERMBASE, MEMORY, DRAFT }

    private final ProjectProperties project;
    private final Settings settings;
    private final Notices notices;
    private final Path root;
    private final Map<String, org.termwise.v1.Files> accepted = new HashMap<>();
    private final Map<String, String> refused = new HashMap<>();
    private List<String> states;
    private Options options;

    ProjectProfile(ProjectProperties project, Settings settings, Notices notices) {
        this.project = project;
        this.settings = settings;
        this.notices = notices;
        root = Paths.get(project.getProjectRoot()).toAbsolutePath().normalize();
    }

    /** Two projects of one name stay apart by their place, their user and their machine's home folder. */
    private String name() {
        MessageDigest digest = Server.sha256();
        String place = root + "\n" + System.getProperty("user.name") + "\n" + System.getProperty("user.home");
        digest.update(place.getBytes(StandardCharsets.UTF_8));
        return String.format("%.150s (OmegaT %.8s)", root.getFileName(), Server.hex(digest));
    }

    synchronized void forget() {
        states = null;
        accepted.clear();
    }

    /** The same object until a file changes. */
    synchronized Options options(Server server) throws IOException, InterruptedException {
        Map<Path, Role> files = files();
        List<String> current = files.keySet().stream().map(this::state).collect(Collectors.toList());
        if (current.equals(states)) {
            return options;
        }
        Options.Builder base = Options.newBuilder()
                .setSourceLanguage(project.getSourceLanguage().getLanguage())
                .setTargetLanguage(project.getTargetLanguage().getLanguage())
                .setProfile(settings.profile.isEmpty() ? name() : settings.profile);
        Profile.Builder profile = Profile.newBuilder().setName(base.getProfile());
        if (settings.profile.isEmpty()) {
            profile = stored(server, profile);
        }
        accepted.keySet().retainAll(current);
        refused.keySet().retainAll(current);
        org.termwise.v1.Files.Builder all = org.termwise.v1.Files.newBuilder();
        int index = 0;
        for (Map.Entry<Path, Role> file : files.entrySet()) {
            String state = current.get(index++);
            if (!accepted.containsKey(state) && !refused.containsKey(state)) {
                offer(server, base.clone(), file.getKey(), file.getValue(), state);
            }
            all.mergeFrom(accepted.getOrDefault(state, org.termwise.v1.Files.getDefaultInstance()));
        }
        notices.showFiles(refused.isEmpty() ? "" : "Not used: " + String.join("; ", refused.values()));
        if (settings.profile.isEmpty()) {
            profile.setSourceLanguage(base.getSourceLanguage()).setTargetLanguage(base.getTargetLanguage());
            replaceFiles(server, profile, all);
        } else {
            base.setFiles(all);
        }
        options = base.build();
        states = current;
        return options;
    }

    /** A file that has left the project must leave the profile. */
    private static void replaceFiles(Server server, Profile.Builder profile, org.termwise.v1.Files.Builder files) {
        ChangeProfileRequest.Builder change = ChangeProfileRequest.newBuilder();
        org.termwise.v1.Files old = profile.getFiles();
        Stream.of(old.getTermbasesList(), old.getMemoriesList(), old.getDraftsList())
                .flatMap(List::stream)
                .forEach(file -> change.addRemoveFiles(file.getSha256()));
        server.now().changeProfile(change.setProfile(profile.setFiles(files)).build());
    }

    /** A style that was set on the web page stays. The profile must exist for its files to be tried. */
    private Profile.Builder stored(Server server, Profile.Builder fresh) {
        try {
            return server.now()
                    .getProfile(org.termwise.v1.ProfileName.newBuilder().setName(fresh.getName()).build())
                    .toBuilder();
        } catch (StatusRuntimeException failure) {
            if (failure.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw failure;
            }
            return server.now().saveProfile(fresh.build()).toBuilder();
        }
    }

    /** One file that the server cannot read must not cost the others. */
    private void offer(Server server, Options.Builder asked, Path path, Role role, String state)
            throws InterruptedException {
        try {
            File file = server.handOver(path, path.getFileName().toString());
            org.termwise.v1.Files.Builder own = org.termwise.v1.Files.newBuilder();
            if (role == Role.TERMBASE) {
                own.addTermbases(file);
            } else if (role == Role.MEMORY) {
                own.addMemories(file);
            } else {
                own.addDrafts(file);
            }
            server.now().lookUpTerms(TranslateRequest.newBuilder().setOptions(asked.setFiles(own)).build());
            accepted.put(state, own.build());
        } catch (IOException failure) {
            refused.put(state, path.getFileName() + " cannot be read");
        } catch (StatusRuntimeException failure) {
            if (failure.getStatus().getCode() != Status.Code.INVALID_ARGUMENT) {
                throw failure;
            }
            refused.put(state, failure.getStatus().getDescription());
        }
    }

    private Path ownMemory() {
        return Paths.get(project.getProjectInternal(), "project_save.tmx");
    }

    /** The project's own memory is taken once: what is added to it is sent segment by segment. */
    private String state(Path path) {
        java.io.File file = path.toFile();
        return path.equals(ownMemory()) ? "own" : path + " " + file.length() + " " + file.lastModified();
    }

    private Map<Path, Role> files() throws IOException {
        Map<Path, Role> found = new LinkedHashMap<>();
        // What the translator adds while working wins over the files that came with the project.
        List<Path> glossaries = new ArrayList<>(Collections.singleton(Paths.get(project.getWriteableGlossary())));
        glossaries.addAll(below(Paths.get(project.getGlossaryRoot()), "tbx|txt|tab|tsv|utf8|csv|xlsx|tmx|xml"));
        glossaries.forEach(path -> found.put(path.normalize(), Role.TERMBASE));
        found.put(ownMemory(), Role.MEMORY);
        Path memories = Paths.get(project.getTMRoot());
        for (Path path : below(memories, "tmx")) {
            String folders = "/" + memories.relativize(path).toString().replace('\\', '/');
            if (!folders.startsWith("/tmx2source/")) {
                found.put(path, folders.matches("/mt/.*|.*/penalty-\\d+/.*") ? Role.DRAFT : Role.MEMORY);
            }
        }
        found.keySet().removeIf(path -> path.toFile().length() == 0);
        return found;
    }

    private static List<Path> below(Path folder, String endings) throws IOException {
        if (!Files.isDirectory(folder)) {
            return Collections.emptyList();
        }
        try (Stream<Path> paths = Files.walk(folder, 20, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(path -> path.getFileName().toString().matches("(?i)[^.~].*\\.(" + endings + ")"))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .collect(Collectors.toList());
        }
    }
}
