package org.termwise.omegat;

import java.awt.Window;
import javax.swing.JMenuItem;
import javax.swing.SwingUtilities;
import org.omegat.core.Core;
import org.omegat.core.CoreEvents;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.events.IEntryEventListener;
import org.omegat.core.events.IProjectEventListener;
import org.omegat.core.machinetranslators.BaseTranslate;
import org.omegat.util.Language;
import org.omegat.util.Preferences;

/** What OmegaT calls. */
public class TermwiseTranslate extends BaseTranslate {
    private static final String ENABLED = "allow_termwise";

    private final Notices notices = new Notices();
    private Session session;

    public static void loadPlugins() {
        Core.registerMachineTranslationClass(TermwiseTranslate.class);
    }

    public static void unloadPlugins() {}

    public TermwiseTranslate() {
        CoreEvents.registerProjectChangeListener(change -> {
            if (change == IProjectEventListener.PROJECT_CHANGE_TYPE.CLOSE) {
                endSession();
            } else if (change == IProjectEventListener.PROJECT_CHANGE_TYPE.SAVE) {
                withSession(Session::sendBack);
            }
        });
        CoreEvents.registerEntryEventListener(new IEntryEventListener() {
            @Override
            public void onNewFile(String name) {}

            @Override
            public void onEntryActivated(SourceTextEntry entry) {
                withSession(current -> current.enter(entry));
            }
        });
        if (Core.getMainWindow() != null && Core.getMainWindow().getMainMenu() != null) {
            SwingUtilities.invokeLater(this::addMenuItem);
        }
    }

    private void addMenuItem() {
        JMenuItem item = new JMenuItem("Termwise settings...");
        item.addActionListener(event -> showConfigurationUI(Core.getMainWindow().getApplicationFrame()));
        Core.getMainWindow().getMainMenu().getMachineTranslationMenu().add(item);
    }

    @Override
    public String getName() {
        return "Termwise";
    }

    /** OmegaT asks for this first, once its preferences are there. Installing means switching on. */
    @Override
    protected String getPreferenceName() {
        if (!Preferences.existsPreference(ENABLED)) {
            Preferences.setPreference(ENABLED, true);
        }
        return ENABLED;
    }

    // These two have no @Override: OmegaT 3.6 lacks them.
    public boolean isConfigurable() {
        return true;
    }

    public void showConfigurationUI(Window parent) {
        if (Settings.edit(parent)) {
            endSession();
        }
    }

    @Override
    protected String translate(Language source, Language target, String text) {
        Session current = session();
        return current == null ? null : current.suggestion(text);
    }

    /** The server's cache is the only one: OmegaT's would not notice an edited glossary. */
    @Override
    public String getCachedTranslation(Language source, Language target, String text) {
        return SwingUtilities.isEventDispatchThread() ? null : translate(source, target, text);
    }

    private void withSession(java.util.function.Consumer<Session> action) {
        Session current = session();
        if (current == null) {
            notices.showSegment("");
        } else {
            action.accept(current);
        }
    }

    private synchronized Session session() {
        if (!isEnabled() || !Core.getProject().isProjectLoaded()) {
            return null;
        }
        if (session != null && !session.isFor(Core.getProject())) {
            endSession();
        }
        if (session == null) {
            session = new Session(Core.getProject(), Settings.load(), notices);
        }
        return session;
    }

    private synchronized void endSession() {
        if (session != null) {
            session.close();
            session = null;
        }
        notices.showSegment("");
        notices.showFiles("");
    }
}
